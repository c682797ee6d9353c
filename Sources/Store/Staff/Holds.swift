import Postgres

extension Sessions {
  /// The sessions on legal hold, latest hold first. The log points the way, and each one's record must agree.
  package func held(below cursor: Int?, limit: Int) async throws
    -> (sessions: [Result<StoredSession, Tampering>], next: Int?)
  {
    let rows = try await pool.run(
      """
      SELECT \(SessionRow.columns), index FROM (
        SELECT index, session FROM vitakyc.audit_entries AS placed
        WHERE type = 'hold.placed' AND index < \(cursor ?? .max) AND NOT EXISTS (
          SELECT FROM vitakyc.audit_entries
          WHERE session = placed.session AND index > placed.index AND type IN ('hold.placed', 'hold.released'))
        ORDER BY index DESC LIMIT \(limit + 1)) AS holds
      JOIN vitakyc.sessions ON id = holds.session ORDER BY index DESC
      """)
    let sessions = try rows.prefix(limit).map { try examine(SessionRow($0)) }.filter {
      (try? $0.get()).map { $0.session.retention.heldSince != nil } ?? true
    }
    return (sessions, rows.count > limit ? try rows[limit - 1][SessionRow.columnCount] : nil)
  }
}
