import AuditLog
import Basics
import EventLoop
import Postgres
import Synchronization

/// The way into the audit log for every loop of a process.
package final class Log: Sendable {
  private let writer: LogWriter
  private let batcher: Batcher<LogWriter.Job, LogWriter.Outcome>
  private let lastSeen = Mutex<LogHead?>(nil)

  init(connector: Connector, keys: Keyring, on loop: EventLoop) {
    let writer = LogWriter(pool: Pool(connector, size: 1, on: loop), keys: keys, timeout: connector.timeout)
    self.writer = writer
    batcher = Batcher(on: loop, batchSize: 256, capacity: 4096) { try await writer.perform($0) }
  }

  /// Appends an entry that changes no session, and gives its index once it is durable.
  @discardableResult
  package func append(_ entry: EntryDraft) async throws -> Int {
    guard let index = try await commit(Write(entry: entry)) else {
      preconditionFailure("only a session can lose")
    }
    return index
  }

  /// The entry's index, or nil if the session had changed and nothing was written.
  func commit(_ write: Write) async throws -> Int? {
    guard case .written(let index) = try await batcher.submit(.write(write)) else { return nil }
    return index
  }

  /// Reads and verifies the head. Throws the reason if a write would be refused now.
  @discardableResult
  package func inspect() async throws -> LogHead {
    guard case .head(let head) = try await batcher.submit(.inspect) else {
      preconditionFailure("no head was given")
    }
    lastSeen.withLock { $0 = head }
    return head
  }

  /// The master key for new sessions, as of the last inspection.
  func masterKey() async throws -> String {
    if let head = lastSeen.withLock({ $0 }) { head.masterKey } else { try await inspect().masterKey }
  }

  /// Returns once the entry is known to be durable. A commit whose answer was lost can be visible without having
  /// reached the standby, so a repeat of it is acknowledged only after a clean commit at or past it.
  func confirm(through index: Int) async throws {
    if await writer.confirmedSize <= index { _ = try await batcher.submit(.confirm) }
  }
}
