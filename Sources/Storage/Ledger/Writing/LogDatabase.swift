import AuditLog
import Basics
import Keys
import Postgres

enum CommitResult {
  case committed(transaction: Int)
  /// Nothing was written. These sessions had changed; with none, the head had moved or the clocks disagree.
  case refused(conflicts: Set<String>)
}

/// The three things that the writer needs from the database. Tests stand in for it to fail each one.
protocol LogDatabase: Sendable {
  func readHead(extending archived: Frontier?, after known: LogHead?) async throws -> HeadReading
  func commit(_ batch: Batch) async throws -> CommitResult
  /// Other appliances wait until `work` commits or returns.
  func withHeadLocked(_ work: (Self) async throws -> Void) async throws
}

struct PostgresLog: LogDatabase {
  let pool: Pool
  let keys: Keyring

  static func clockAgrees(with clock: Timestamp) -> SQL {
    "\(clock) BETWEEN statement_timestamp() - interval '60 s' AND statement_timestamp() + interval '60 s'"
  }

  func readHead(extending archived: Frontier?, after known: LogHead?) async throws -> HeadReading {
    try await LogReader(pool: pool).head(keys: keys, extending: archived, after: known)
  }

  func commit(_ batch: Batch) async throws -> CommitResult {
    let result: Row
    do {
      result = try await pool.run(last: batch.statement(keys: keys)).only()
    } catch let error as DatabaseError where error.isUniqueViolation {
      throw Tampering("a row that the appliance did not write stands in the log's way (\(error))")
    }
    if let transaction: Int = try result[0] { return .committed(transaction: transaction) }
    let conflicts: String = try result[1] ?? ""
    return .refused(conflicts: Set(conflicts.split(separator: " ").map(String.init)))
  }

  /// The lock is sent with the read of the head, and the batch with COMMIT, so it is held for one round trip.
  func withHeadLocked(_ work: (Self) async throws -> Void) async throws {
    let lock: SQL = "SELECT FROM vitakyc.audit_head WHERE only_row FOR UPDATE"
    try await pool.transaction(opening: lock, idleTimeout: .seconds(1)) { locked in
      try await work(PostgresLog(pool: locked, keys: keys))
    }
  }
}
