import AuditLog
import Basics
import EventLoop
import Keys
import Postgres
import Synchronization

/// The way into the audit log for every loop of a process.
package final class Log: Sendable {
  private struct Inspection {
    var head: LogHead?
    var halt: (any Error)?
    var isRecentUntil = Deadline.now
  }

  package let backlog: ArchiveBacklog
  package let ownCommits = OwnCommits()
  private let writer: LogWriter
  private let batcher: Batcher<LogWriter.Job, LogWriter.Outcome>
  private let lastInspection = Mutex(Inspection())

  package init(pool: Pool, keys: Keyring, backlog: ArchiveBacklog, on loop: EventLoop) {
    let writer = LogWriter(pool: pool, keys: keys, backlog: backlog, ownCommits: ownCommits)
    (self.writer, self.backlog) = (writer, backlog)
    batcher = Batcher(on: loop, batchSize: 256, capacity: 4096) { try await writer.perform($0) }
  }

  /// Appends an entry that changes no session, and gives its index once it is durable.
  @discardableResult
  package func append(_ entry: EntryDraft) async throws -> Int {
    guard let done = try await commit(Write(entry: entry)) else {
      preconditionFailure("only a session can lose")
    }
    return done.index
  }

  /// Nil if the session had changed and nothing was written.
  package func commit(_ write: Write) async throws -> Committed? {
    try backlog.requireWithinLag()
    guard let committed = try await batcher.submit(.write(write)).committed else { return nil }
    // A clean commit ends a stall for uploads and events too. Tampering and a wrong clock wait for an inspection.
    lastInspection.withLock { if $0.halt is DatabaseError { $0.halt = nil } }
    return committed
  }

  /// Whether, as far as is known, no other process has written to the log since this entry.
  package func hasWrittenAll(from index: Int) -> Bool { index >= writer.aloneFrom.load(ordering: .relaxed) }

  package func change(_ key: KeyChange) async throws { _ = try await batcher.submit(.changeKey(key)) }

  /// Reads and verifies the head.
  @discardableResult
  package func inspect() async throws -> LogHead {
    do {
      let head = try await batcher.submit(.inspect).head
      lastInspection.withLock { $0 = Inspection(head: head, isRecentUntil: .after(.milliseconds(300))) }
      backlog.notice(size: head.size)
      return head
    } catch {
      backlog.pause()
      // Each commit that hangs keeps a server process, so uploads and events must not go on adding to them.
      let isStalled = await writer.isStalled
      lastInspection.withLock {
        $0.isRecentUntil = .now
        if isStalled || error is Tampering || error is ClockSkew { $0.halt = error }
      }
      throw error
    }
  }

  /// The same for a chore, which can make do with what the sealer has just read and need not delay a batch.
  @discardableResult
  package func recentHead() async throws -> LogHead {
    if let head = lastInspection.withLock({ $0.isRecentUntil.hasPassed ? nil : $0.head }) { return head }
    return try await inspect()
  }

  /// Throws what stopped the log at its last inspection. What bypasses the writer asks this, to stop with it.
  package func requireRunning() throws {
    if let halt = lastInspection.withLock({ $0.halt }) { throw halt }
    try backlog.requireWithinLag()
  }

  package var isHaltedByTampering: Bool { lastInspection.withLock { $0.halt is Tampering } }

  /// How long sealing has gone without progress while entries wait.
  package var archiveLag: Duration { backlog.lag }

  package func require(extending sealed: Frontier) async { await writer.require(extending: sealed) }

  /// The master key for new sessions, as of the last inspection.
  package func masterKey() async throws -> String {
    if let head = lastInspection.withLock({ $0.head }) {
      head.masterKey
    } else {
      try await inspect().masterKey
    }
  }

  /// Returns once the entry is known to be durable. A commit whose answer was lost can be visible without having
  /// reached the standby, so it is acknowledged again, or sealed, only after a clean commit at or past it.
  package func confirm(through index: Int) async throws {
    if await writer.confirmedSize <= index { _ = try await batcher.submit(.confirm) }
  }
}
