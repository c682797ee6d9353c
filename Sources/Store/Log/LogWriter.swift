import AuditLog
import Basics
import EventLoop
import Postgres

/// The one writer of a process. It signs each batch from the last head that it verified, so no acknowledged
/// entry is ever unsigned, and it takes another head only with proof that the log has only grown.
actor LogWriter {
  enum Job: Sendable {
    case write(Write)
    /// Commit even if there is nothing to write.
    case confirm
    /// Read the head again.
    case inspect
  }

  enum Outcome: Sendable {
    case written(index: Int)
    /// The session changed since it was read; nothing of the write took effect.
    case lost
    case head(LogHead)
  }

  private let pool: Pool
  private let keys: Keyring
  private let timeout: Duration
  private var known: LogHead?
  /// After any fault or refusal, what the database holds is unknown.
  private var isCurrent = false
  /// The log's size at our last clean commit. Later entries may be visible and yet not be on the standby.
  private(set) var confirmedSize = 0

  init(pool: Pool, keys: Keyring, timeout: Duration) {
    (self.pool, self.keys, self.timeout) = (pool, keys, timeout)
  }

  static func clockAgrees(with clock: Timestamp) -> SQL {
    "\(clock) BETWEEN statement_timestamp() - interval '60 s' AND statement_timestamp() + interval '60 s'"
  }

  /// The batcher makes one call at a time, so a suspension here never lets another in.
  func perform(_ jobs: [Job]) async throws -> [Outcome] {
    var pending: [(position: Int, write: Write)] = []
    var (claimed, mustCommit) = (Set<Bytes>(), false)
    for (position, job) in jobs.enumerated() {
      switch job {
      case .confirm: mustCommit = true
      case .inspect: isCurrent = false
      case .write(let write):
        // Of two changes to one session the second loses, and hears so only once the first is there to be read.
        let claims = write.session?.claims ?? []
        guard claimed.isDisjoint(with: claims) else { continue }
        claimed.formUnion(claims)
        pending.append((position, write))
      }
    }
    let head = try await commit(&pending, evenIfEmpty: mustCommit)
    var outcomes: [Outcome] = jobs.map { if case .write = $0 { .lost } else { .head(head) } }
    for (offset, item) in pending.enumerated() {
      outcomes[item.position] = .written(index: head.size - pending.count + offset)
    }
    return outcomes
  }

  /// Leaves in `pending` the writes that were committed.
  private func commit(_ pending: inout [(position: Int, write: Write)], evenIfEmpty: Bool) async throws
    -> LogHead
  {
    let deadline = Deadline.after(timeout)
    while true {
      let head = if isCurrent, let known { known } else { try await readHead() }
      guard evenIfEmpty || !pending.isEmpty else { return head }
      let batch = Batch(pending.map(\.write), after: head, at: .now)
      isCurrent = false
      let result = try await pool.run(batch.statement(keys: keys)).only()
      if try result[0] {
        (known, isCurrent, confirmedSize) = (batch.head, true, batch.head.size)
        return batch.head
      }
      let losers = Set((try result[1] as String?)?.split(separator: " ").map(String.init) ?? [])
      pending.removeAll { $0.write.session.map { losers.contains($0.id) } ?? false }
      isCurrent = !losers.isEmpty
      guard !deadline.hasPassed else { throw Unavailable("other writers kept the log's head for too long") }
    }
  }

  private func readHead() async throws -> LogHead {
    isCurrent = false
    let rows = try await pool.withConnection { connection in
      let rows = try await connection.run(
        """
        SELECT \(LogHead.columns), \(Self.clockAgrees(with: .now)), current_setting('transaction_read_only') = 'on'
        FROM vitakyc.audit_head WHERE only_row
        """)
      // A standby may lag, so its shorter log says nothing of a rollback.
      if try rows.first?[6] == true { throw connection.spoil("the database is read-only") }
      return rows
    }
    guard let row = rows.first else { throw Tampering("the log's head is missing from the database") }
    let head = try LogHead(row, keys: keys)
    if let known, try await !LogReader(pool: pool).does(head, extend: known.frontier) {
      throw Tampering(
        head.size < known.size
          ? "the log was rolled back: it had \(known.size) entries and now has \(head.size)"
          : "the log was rewritten: it no longer extends the \(known.size) entries that it had")
    }
    known = head
    guard try row[5] else { throw ClockSkew() }
    isCurrent = true
    return head
  }
}

package struct ClockSkew: Error, CustomStringConvertible {
  package let description =
    "this machine's clock is over 60 s from the database's, so nothing is written; fix NTP"
}
