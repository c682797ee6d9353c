import Basics
import Postgres

/// Clears what has had its time. Several appliances can sweep at once: each change is guarded or skips locks.
package struct Sweeper: Sendable {
  private let lane: Store.Lane
  private let alerts: Alerts

  package init(_ store: Store, alerts: Alerts) { (lane, self.alerts) = (store.lanes[0], alerts) }

  package func sweep() async throws {
    // A wrong clock or a log that was rolled back must expire nothing.
    try await lane.sessions.log.recentHead()
    try await expireDrafts()
    try await removeUploads()
    try await repeating(
      """
      DELETE FROM vitakyc.replies WHERE key = ANY (ARRAY (
        SELECT key FROM vitakyc.replies WHERE created_at < now() - interval '24 hours'
        LIMIT 5000 FOR UPDATE SKIP LOCKED)) RETURNING true
      """)
  }

  private func expireDrafts() async throws {
    // A cursor, so that rows which cannot be expired, being forged, never hold up the others.
    var (time, id) = (Timestamp(seconds: 0), "")
    while !Task.isCancelled {
      let rows = try await lane.uploads.pool.run(
        """
        SELECT expires_at, id FROM vitakyc.sessions
        WHERE expires_at >= \(time) AND expires_at <= \(Timestamp.now) AND (expires_at, id) > (\(time), \(id))
        ORDER BY expires_at, id LIMIT 100
        """)
      let ids: [String] = try rows.map { try $0[1] }
      await withDiscardingTaskGroup { group in
        for id in ids {
          group.addTask {
            do { _ = try await lane.sessions.find(id) } catch { await alerts.report(error, repeatedly: true) }
          }
        }
      }
      guard rows.count == 100, let last = rows.last else { return }
      (time, id) = try (last[0], last[1])
    }
  }

  /// One upload in each statement, since it can be 50 MiB. One that was discarded has given its room back already.
  private func removeUploads() async throws {
    try await repeating(
      """
      WITH removed AS (
        DELETE FROM vitakyc.uploads WHERE id = (
          SELECT id FROM vitakyc.uploads WHERE remove_at <= now() LIMIT 1 FOR UPDATE SKIP LOCKED)
        RETURNING id, session, length, discarded),
      freed AS (
        UPDATE vitakyc.usage SET uploads = uploads - 1, bytes = bytes - removed.length
        FROM removed WHERE usage.session = removed.session AND NOT removed.discarded),
      emptied AS (DELETE FROM vitakyc.evidence WHERE upload = (SELECT id FROM removed))
      SELECT FROM removed
      """)
  }

  private func repeating(_ statement: SQL) async throws {
    while !Task.isCancelled, try await !lane.uploads.pool.run(statement).isEmpty {}
  }
}
