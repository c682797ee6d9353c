import Basics
import EventLoop
import Files
import Keys
import Ledger
import SQLite
import Systemd

/// This appliance's own record of each session's last entry, on its own disk and so out of the DBA's reach. A
/// row's MAC shows that an appliance once wrote it. Only the log shows that it is the latest, and the database
/// could hide an entry from any query, so the index is built from every line, verified against the signed head.
package final class SessionIndex: Sendable {
  private let file: IndexFile
  private let indexer: Indexer
  private let own: OwnCommits
  /// Callers that ask at the same time share one step.
  private let steps: Batcher<Bool, Bool>
  private let longestWait: Duration?
  private let digestTurns = FairSemaphore(places: 1)
  private let loop: EventLoop

  /// A command waits for as long as a rebuild takes. A request to the daemon gives up after two seconds.
  package init(_ settings: StorageSettings, log: Log, reader: LogReader, keys: Keyring, on loop: EventLoop) {
    file = IndexFile(in: settings.indexFolder, isOwner: settings.isDaemon)
    let indexer = Indexer(file, log: log, reader: reader, keys: keys, wormFolder: settings.archive.folder)
    self.indexer = indexer
    self.loop = loop
    own = log.ownCommits
    longestWait = settings.isDaemon ? .seconds(2) : nil
    steps = Batcher(on: loop, batchSize: 4096, capacity: 4096) { askers in
      Array(repeating: try await indexer.step(), count: askers.count)
    }
  }

  package var folder: Path? { file.folder }

  /// The daemon's background job.
  package func keepUp(journal: Journal) async throws {
    var isCurrent = false
    while !isCurrent, !Task.isCancelled {
      isCurrent = try await steps.submit(true)
      if let reason = indexer.standing.withLock({ $0.rebuildReason.take() }) {
        journal.record(.warning, "index.rebuilding", "the index of sessions is being built again: \(reason)")
      }
      if let fault = file.takeFolderFault() {
        journal.record(
          .warning, "index.temporary",
          "\(fault); the index of sessions is built again at each start until audit.index_dir can be written")
      }
    }
  }

  /// Returns once the index covers all that any appliance had committed before the call.
  package func catchUp() async throws {
    let deadline = longestWait.map(Deadline.after) ?? .never
    while try await !steps.submit(true) {
      guard !deadline.hasPassed else { throw Unavailable("the index of sessions is still being built") }
    }
  }

  /// Returns at once while the background job is keeping up, and otherwise catches up first.
  package func requireCurrent() async throws {
    if indexer.standing.withLock({ $0.isCurrentUntil.hasPassed }) { try await catchUp() }
  }

  package func expectation(of id: String) async throws -> Expectation {
    try await requireCurrent()
    // Read our own commits first: one is forgotten only once the index has it, so none can fall between the two
    // reads.
    let committed = own.lastEntry(of: id)
    if let known = file.recentExpectation(of: id) { return known.including(committed) }
    return try await expectations(of: [id])[0]
  }

  func expectations(of ids: [String]) async throws -> [Expectation] {
    let committed = ids.map(own.lastEntry)
    return zip(try await using { try await file.expectations(of: ids) }, committed).map { $0.including($1) }
  }

  /// A page of the sessions that the log names, in the order of their ids.
  package func ids(after id: String, through last: String?, limit: Int) async throws -> [String] {
    try await read { try $0.ids(after: id, through: last, limit: limit) }
  }

  func read<Value: Sendable>(_ work: @escaping @Sendable (IndexTables) throws -> Value) async throws -> Value
  {
    try await using { try await file.read(work) }
  }

  func write(_ work: @escaping @Sendable (IndexTables) throws -> Void) async throws {
    try await using { try await file.write(work) }
  }

  /// One at a time, so that older digests never replace newer ones.
  func takingTurnWithDigests(_ work: () async throws -> Void) async throws {
    try await digestTurns.pass(on: loop, until: .never, work)
  }

  /// Starts a rebuild, and returns the error to throw to the caller who found the damage.
  package func damaged(_ reason: String) -> Unavailable {
    indexer.discard(because: reason)
    return Unavailable("the index of sessions is damaged, and is being built again: \(reason)")
  }

  private func using<Value>(_ work: () async throws -> Value) async throws -> Value {
    try await requireCurrent()
    do {
      let value = try await work()
      // A rebuild may have emptied the file meanwhile.
      guard !indexer.standing.withLock({ $0.isCurrentUntil.hasPassed }) else { return try await using(work) }
      return value
    } catch let error as SQLiteError where error.isDamage {
      throw damaged(error.description)
    }
  }
}

extension Expectation {
  /// The expectation, updated with a later change that this process has committed.
  fileprivate func including(_ entry: Int?) -> Expectation {
    guard let entry, entry > record?.lastEntry ?? -1, record?.state != .broken else { return self }
    return Expectation(record: IndexRecord(lastEntry: entry), indexedSize: indexedSize)
  }
}
