import AuditLog
import Basics
import EventLoop
import Files
import SQLite
import Synchronization

/// The session index's SQLite file, with a cache of recent records. Its disk work is done off the event loops.
/// The daemon keeps the file in its index folder. Any other process works on a temporary copy, as does a daemon
/// that cannot write there, so there is never a second writer.
final class IndexFile: Sendable {
  private struct Writer {
    var tables: IndexTables?
    var lock: FolderLock?
    var identity: [UInt]?
  }

  private struct Memory {
    var indexedSize = 0
    var records = BoundedCache<String, IndexRecord?>(capacity: 32_768)
  }

  let folder: Path?
  let isOwner: Bool
  private let writer = Mutex(Writer())
  /// A second connection, so that a look-up never waits for the disk to take a write. Nil for a temporary index.
  private let reader = Mutex<IndexTables?>(nil)
  private let memory = Mutex(Memory())
  private let folderFault = Mutex<String?>(nil)

  private var path: Path? { folder.map { $0 / "index-1.sqlite" } }

  init(in folder: Path?, isOwner: Bool) {
    self.folder = folder
    self.isOwner = isOwner
  }

  /// Why the daemon has to use a temporary index. It is returned only once, so that it is reported once.
  func takeFolderFault() -> String? { folderFault.withLock { $0.take() } }

  /// Returns the part of the log that the index covers. `afresh` empties the index first.
  func open(afresh: Bool) async throws -> Frontier {
    try await offLoop { [self] in
      try reader.withLock { reader in
        reader = nil
        memory.withLock { $0 = Memory() }
        let (tree, isTemporary) = try writer.withLock { writer in
          writer = Writer()
          writer = try openWriter(afresh: afresh)
          return (try writer.tables?.tree() ?? Frontier(), writer.lock == nil)
        }
        if let path, !isTemporary { reader = try IndexTables(reading: path) }
        memory.withLock { $0.indexedSize = tree.size }
        return tree
      }
    }
  }

  /// True once the daemon's file was removed or replaced, since further writes to it would be lost at the next
  /// start.
  func wasRemoved() async throws -> Bool {
    try await offLoop { [self] in writer.withLock { $0.lock != nil && $0.identity != path?.identity } }
  }

  /// Nil unless the record is in memory.
  func recentExpectation(of id: String) -> Expectation? {
    memory.withLock { memory in
      memory.records.value(for: id).map { Expectation(record: $0, indexedSize: memory.indexedSize) }
    }
  }

  func expectations(of ids: [String]) async throws -> [Expectation] {
    try await read { [self] tables in
      try ids.map { id in
        let record = try tables.record(of: id)
        return memory.withLock { memory in
          memory.records.insert(record, for: id)
          return Expectation(record: record, indexedSize: memory.indexedSize)
        }
      }
    }
  }

  func add(_ changes: [SessionChange], upTo tree: Frontier) async throws {
    try await offLoop { [self] in
      let changed = try withWriter { try $0.add(changes, upTo: tree) }
      // Update the cache under the reader's lock, so that a look-up from before the commit cannot put an older
      // record back.
      reader.withLock { _ in
        memory.withLock { memory in
          for (id, record) in changed where memory.records.value(for: id) != nil {
            memory.records.insert(record, for: id)
          }
          memory.indexedSize = tree.size
        }
      }
    }
  }

  func read<Value: Sendable>(_ work: @escaping @Sendable (IndexTables) throws -> Value) async throws -> Value
  {
    try await offLoop { [self] in try reader.withLock { try $0.map(work) ?? withWriter(work) } }
  }

  func write(_ work: @escaping @Sendable (IndexTables) throws -> Void) async throws {
    try await offLoop { try self.withWriter(work) }
  }

  private func withWriter<Value: Sendable>(_ work: (IndexTables) throws -> Value) throws -> Value {
    try writer.withLock { writer in
      guard let tables = writer.tables else { throw Unavailable("the index of sessions is not open") }
      return try work(tables)
    }
  }

  private func openWriter(afresh: Bool) throws -> sending Writer {
    if isOwner, let folder, let path {
      do {
        try folder.createFolder()
        guard let lock = try FolderLock(folder) else { throw Failure("another daemon is using \(folder)") }
        for suffix in afresh ? ["-wal", "-shm", ""] : [] { try Path("\(path)\(suffix)").remove() }
        return Writer(tables: try IndexTables(writing: path), lock: lock, identity: path.identity)
      } catch let error where (error as? SQLiteError)?.isDamage != true {
        folderFault.withLock { $0 = "\(error)" }
      }
    }
    if !afresh, let copy = try? IndexTables(copying: path) { return Writer(tables: copy) }
    return Writer(tables: try IndexTables(copying: nil))
  }
}
