import AuditLog
import Basics
import EventLoop
import Keys
import Postgres
import Synchronization

/// The one writer of a process. It signs each batch from the last head that it verified, so no acknowledged
/// entry is ever unsigned, and it takes another head only with proof that the log has only grown.
actor LogWriter {
  enum Job: Sendable {
    indirect case write(Write)
    case changeKey(KeyChange)
    /// Commit even if there is nothing to write.
    case confirm
    /// Read the head again.
    case inspect
  }

  struct Outcome: Sendable {
    /// Nil if a write's session had changed since it was read, and nothing of it took effect.
    var committed: Committed?
    let head: LogHead
  }

  private struct Work {
    var writes: [(position: Int, write: Write)] = []
    var keyChange: KeyChange?
    var mustCommit = false
    /// One for each write, once they are.
    var committed: [Committed] = []

    var isDue: Bool { mustCommit || !writes.isEmpty }
  }

  private let reader: LogReader
  private let keys: Keyring
  private let backlog: ArchiveBacklog
  private let ownCommits: OwnCommits
  private var known: LogHead?
  /// What the sealed folder holds, until a head has been found to extend it.
  private var sealed: Frontier?
  /// After any fault or refusal, what the database holds is unknown.
  private var isCurrent = false
  /// The log's size at our last clean commit. Later entries may be visible and yet not be on the standby.
  private(set) var confirmedSize = 0

  /// The log's size when another process was last found to have written.
  nonisolated let aloneFrom = Atomic(0)

  /// While other appliances are writing, a batch waits its turn on the head's lock.
  private var takesTurnsUntil = Deadline.now

  /// The last commit failed. Reading proves nothing then, as when the standby is down, so each inspection
  /// commits until one goes through.
  private(set) var isStalled = false

  init(pool: Pool, keys: Keyring, backlog: ArchiveBacklog, ownCommits: OwnCommits) {
    self.ownCommits = ownCommits
    (reader, self.keys, self.backlog) = (LogReader(pool: pool), keys, backlog)
  }

  static func clockAgrees(with clock: Timestamp) -> SQL {
    "\(clock) BETWEEN statement_timestamp() - interval '60 s' AND statement_timestamp() + interval '60 s'"
  }

  /// Nothing more is written until the database's log is found to extend this one.
  func require(extending frontier: Frontier) { (sealed, isCurrent) = (frontier, false) }

  /// The batcher makes one call at a time, so a suspension here never lets another in.
  func perform(_ jobs: [Job]) async throws -> [Outcome] {
    var (work, claimed) = (Work(), Set<Bytes>())
    for (position, job) in jobs.enumerated() {
      switch job {
      case .confirm: work.mustCommit = true
      case .changeKey(let change): (work.keyChange, work.mustCommit) = (change, true)
      case .inspect: (isCurrent, work.mustCommit) = (false, work.mustCommit || isStalled)
      case .write(let write):
        // Of two changes to one session the second loses, and hears so only once the first is there to be read.
        let claims = write.session?.claims ?? (write.followsEdition == nil ? [] : ["lists".bytes])
        guard claimed.isDisjoint(with: claims) else { continue }
        claimed.formUnion(claims)
        work.writes.append((position, write))
      }
    }
    let head: LogHead
    do { head = try await commit(&work) } catch let error as DatabaseError where work.isDue {
      isStalled = true
      throw error
    }
    var outcomes = jobs.map { _ in Outcome(head: head) }
    for offset in work.committed.indices {
      outcomes[work.writes[offset].position].committed = work.committed[offset]
    }
    return outcomes
  }

  /// Leaves in `work` the writes that were committed.
  private func commit(_ work: inout Work) async throws -> LogHead {
    guard work.isDue else { return try await currentHead(with: reader) }
    let start = ContinuousClock.now
    defer { LedgerMetrics.commitTime.observe((.now - start) / .seconds(1)) }
    // Alone, a batch is one round trip. Among others, that way would let the busiest starve the rest, since a
    // loser has the new head to read and check while the winner is already signing its next batch.
    var batch = takesTurnsUntil.hasPassed ? try await apply(&work, with: reader) : nil
    while batch == nil, work.isDue {
      let count = work.writes.count
      batch = try await applyInTurn(&work)
      // A write that loses ends the turn, and the others then need another.
      guard work.writes.count < count else { break }
    }
    guard let batch else {
      guard !work.isDue, let known else { throw Unavailable("the database would not take a batch") }
      return known
    }
    (known, isCurrent, confirmedSize, isStalled) = (batch.head, sealed == nil, batch.head.size, false)
    ownCommits.add(batch)
    backlog.add(batch.lines, endingAt: batch.head)
    if !batch.lines.isEmpty { LedgerMetrics.batchSize.observe(Double(batch.lines.count)) }
    return batch.head
  }

  /// The lock comes with the head, and the batch goes with the commit, so the head is held for one round trip.
  private func applyInTurn(_ work: inout Work) async throws -> Batch? {
    let (lock, before): (SQL, Int?) = (
      "SELECT FROM vitakyc.audit_head WHERE only_row FOR UPDATE", known?.size
    )
    return try await reader.pool.transaction(opening: lock, patience: .seconds(1)) { pool in
      let reader = LogReader(pool: pool)
      if try await readHead(with: reader).size != before { takesTurnsUntil = .after(.seconds(1)) }
      return try await apply(&work, with: reader)
    }
  }

  /// Nil if the head had moved, or if every write lost.
  private func apply(_ work: inout Work, with reader: LogReader) async throws -> Batch? {
    let head = try await currentHead(with: reader)
    if work.keyChange?.isInForce(under: head) == true { work.keyChange = nil }
    work.writes.removeAll { $0.write.followsEdition ?? head.listEdition != head.listEdition }
    isCurrent = false
    while work.isDue {
      let batch = Batch(work.writes.map(\.write), changing: work.keyChange, after: head, at: .now, keys: keys)
      let result: Row
      do {
        result = try await reader.pool.run(last: batch.statement(keys: keys)).only()
      } catch let error as DatabaseError where error.isUniqueViolation {
        throw Tampering("a row that the appliance did not write stands in the log's way (\(error))")
      }
      if let transaction: Int = try result[0] {
        work.committed = batch.committed(in: transaction).suffix(work.writes.count)
        return batch
      }
      let losers = Set((try result[1] as String?)?.split(separator: " ").map(String.init) ?? [])
      let count = work.writes.count
      work.writes.removeAll { $0.write.session.map { losers.contains($0.id) } ?? false }
      guard work.writes.count < count else { break }
    }
    return nil
  }

  private func currentHead(with reader: LogReader) async throws -> LogHead {
    if isCurrent, let known { known } else { try await readHead(with: reader) }
  }

  private func readHead(with reader: LogReader) async throws -> LogHead {
    isCurrent = false
    let floor = sealed
    let (head, clockAgrees) = try await reader.head(keys: keys, extending: floor, after: known)
    if head.size != known?.size { aloneFrom.store(head.size, ordering: .relaxed) }
    known = head
    if sealed == floor { sealed = nil }
    guard clockAgrees else { throw ClockSkew() }
    isCurrent = sealed == nil
    return head
  }
}
