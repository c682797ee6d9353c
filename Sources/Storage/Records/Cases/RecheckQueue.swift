import Onboarding
import Postgres

/// The cases to check again. A case is queued in the same commit as the change that calls for it.
package struct RecheckQueue: Sendable {
  package struct Claim: Sendable {
    package let session: String
    /// The number of attempts, this one included.
    package let tries: Int
  }

  package let pool: Pool

  /// What the cases that are due are waiting for, such as the picture worker.
  package func dueNeeds() async throws -> [Awaited] {
    try await pool.run(
      """
      SELECT need FROM unnest(\(array: Awaited.allCases.map(\.rawValue))) AS needs (need)
      WHERE (SELECT true FROM vitakyc.rechecks WHERE awaits = need AND due_at <= now() LIMIT 1)
      """
    ).compactMap { Awaited(rawValue: try $0[0]) }
  }

  /// The last day's cases come before any backlog, since staff are looking at them. Each group goes oldest
  /// first, so that a replay is checked after the case that it copies. A claim only postpones the row, so that
  /// two appliances rarely do the same work.
  package func claimNext(awaiting need: Awaited) async throws -> Claim? {
    func oldest(_ period: SQL) -> SQL {
      """
      (SELECT session FROM vitakyc.rechecks WHERE awaits = \(need.rawValue) AND \(period)
        ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
      """
    }
    let recent = oldest("due_at BETWEEN now() - interval '1 day' AND now()")
    return try await pool.run(
      """
      UPDATE vitakyc.rechecks SET due_at = now() + interval '30 s', tries = tries + 1
      WHERE session = coalesce(\(recent), \(oldest("due_at <= now()"))) RETURNING session, tries
      """
    ).first.map { try Claim(session: $0[0], tries: $0[1]) }
  }

  package func finish(_ claim: Claim) async throws {
    try await pool.run("DELETE FROM vitakyc.rechecks WHERE \(row(of: claim))")
  }

  package func postpone(_ claim: Claim, awaiting need: Awaited, seconds: Int) async throws {
    try await pool.run(
      """
      UPDATE vitakyc.rechecks SET awaits = \(need.rawValue), due_at = now() + \(seconds) * interval '1 s'
      WHERE \(row(of: claim))
      """)
  }

  /// Matches the claimed row, unless a change has queued the case again and so reset `tries`.
  private func row(of claim: Claim) -> SQL { "session = \(claim.session) AND tries = \(claim.tries)" }
}
