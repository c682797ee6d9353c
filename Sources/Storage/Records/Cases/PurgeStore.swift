import AuditLog
import Basics
import Ledger
import Onboarding
import Postgres

/// Finds what is due for erasure, and the lines of the log that make up each purge.
package struct PurgeStore: Sendable {
  package let pool: Pool
  package let sessions: Sessions

  package var reader: LogReader { LogReader(pool: pool) }

  /// The seed of a purge's id: the same for each request with this key, and unpredictable to the DBA.
  package func seed(for key: IdempotencyKey) -> Bytes { sessions.keys.lookup.mac(key.scope).bytes }

  /// In the log's order, and unverified.
  package func lines(ofPurge id: String) async throws -> [Bytes] {
    let types: [EntryType] = [.purgeProposed, .purgeApproved, .purgeCompleted]
    return try await reader.lines(
      where: """
        session IS NULL AND type = ANY(\(array: types.map(\.rawValue)))
        AND strpos(left(line, 1024), \("\"purge\":\"\(id)\"" as String)) > 0
        """)
  }

  /// Newest first, and unverified.
  package func latestProposals(_ count: Int) async throws -> [Bytes] {
    try await pool.run(
      """
      SELECT line FROM vitakyc.audit_entries WHERE session IS NULL AND type = \(EntryType.purgeProposed.rawValue)
      ORDER BY index DESC LIMIT \(count)
      """
    ).map { try $0[0] }
  }

  /// The sessions whose columns say that this retention clock started by the cutoff, oldest first.
  package func sessions(on reason: Retention.Reason, startedBy cutoff: Timestamp, limit: Int) async throws
    -> [Sessions.Examined]
  {
    let rows = try await pool.run(
      """
      SELECT \(SessionRow.columns) FROM vitakyc.sessions
      WHERE retention_reason = \(reason.rawValue) AND retention_start <= \(cutoff)
      ORDER BY retention_start LIMIT \(limit)
      """)
    return try await sessions.examine(rows.map(SessionRow.init))
  }

  /// Runs `work` under a lock on this purge that every appliance shares. `work` is given a store on the
  /// connection that holds the lock.
  package func locking(_ id: String, _ work: (PurgeStore) async throws -> Void) async throws {
    let lock: SQL = "SELECT pg_advisory_xact_lock(hashtext(\(id)))"
    try await pool.transaction(opening: lock, idleTimeout: .seconds(30)) {
      try await work(PurgeStore(pool: $0, sessions: sessions))
    }
  }
}
