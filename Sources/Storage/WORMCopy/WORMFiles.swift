// The WORM copy: the audit log as files in a write-once folder, out of the DBA's reach. `SegmentWriter` appends to
// it, `WORMFolder` reads and verifies it, and `WORMFiles` is how a process does either from an event loop.
import AuditLog
import Basics
import EventLoop
import Files
import Keys
import Synchronization

/// This process's access to its WORM folder, with the disk work done off the event loop. One process writes;
/// any other, such as an export beside the daemon, only reads what that one writes.
package final class WORMFiles: Sendable {
  package struct Position: Sendable {
    package let end: WORMEnd?
    package let mayWrite: Bool

    package init(end: WORMEnd?, mayWrite: Bool) {
      self.end = end
      self.mayWrite = mayWrite
    }
  }

  private struct State {
    var writer: SegmentWriter?
    var followed: WORMFolder?
  }

  private let settings: ArchiveSettings
  private let keys: Keyring
  private let state = Mutex(State())

  package init(_ settings: ArchiveSettings, keys: Keyring) {
    self.settings = settings
    self.keys = keys
  }

  /// Reads where the folder ends. Nil if this process is its writer and nothing has changed.
  package func look() async throws -> Position? {
    try await perform { [settings, keys] state in
      if let writer = state.writer, writer.isInPlace {
        writer.closeIfDue()
        return nil
      }
      state.writer = nil
      let lock = try FolderLock(settings.folder)
      let folder = try WORMFolder(settings.folder, keys: keys, after: lock == nil ? state.followed : nil)
      state.followed = lock == nil ? folder : nil
      state.writer = lock.map { SegmentWriter(settings, lock: $0, existing: folder.segments) }
      return Position(end: folder.end, mayWrite: lock != nil)
    }
  }

  package func append(_ lines: [Bytes], after tree: Frontier, under checkpoint: Checkpoint) async throws {
    try await perform { state in
      guard let writer = state.writer else { throw Failure("the folder was let go") }
      try writer.append(lines, after: tree, under: checkpoint)
    }
  }

  package func closeSegment() async throws { try await perform { $0.writer?.closeSegment() } }

  /// Closes the open segment and frees the folder for another process.
  package func release() async { try? await perform { $0 = State() } }

  private func perform<Value: Sendable>(_ work: @escaping @Sendable (inout State) throws -> Value)
    async throws -> Value
  {
    do {
      return try await offLoop { try self.state.withLock { try work(&$0) } }
    } catch let failure as Failure {
      throw ArchiveFault("the log cannot be sealed: \(failure)")
    }
  }
}
