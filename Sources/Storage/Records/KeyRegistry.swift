import Basics
import Keys
import Postgres

/// Which keys each running appliance holds, and which master key wraps each session's key.
package struct KeyRegistry: Sendable {
  package let pool: Pool
  package let keys: Keyring

  package func announce(_ appliance: String, holding held: [String]) async throws {
    try await pool.run(
      """
      INSERT INTO vitakyc.appliances (name, keys, seen_at) VALUES (\(appliance), \(array: held), now())
      ON CONFLICT (name) DO UPDATE SET keys = excluded.keys, seen_at = excluded.seen_at
      """)
  }

  package func appliances(lacking id: String) async throws -> [String] {
    try await pool.run(
      """
      SELECT name FROM vitakyc.appliances
      WHERE seen_at > now() - interval '30 seconds' AND \(id) <> ALL(keys) ORDER BY name
      """
    ).map { try $0[0] }
  }

  package func sessionCount(wrappedBy master: String) async throws -> Int {
    try await pool.run("SELECT count(*) FROM vitakyc.sessions WHERE master_key = \(master)").only()[0]
  }

  /// Rewraps the sessions' keys, and returns how many. The sessions' data is not touched.
  package func rewrapSessions(from old: String, to current: String) async throws -> Int {
    let master = try keys.master(current)
    var moved = 0
    var last = ""
    while !Task.isCancelled {
      let rows: [(id: String, wrapped: Bytes)] = try await pool.run(
        """
        SELECT id, wrapped_key FROM vitakyc.sessions WHERE master_key = \(old) AND id > \(last)
        ORDER BY id LIMIT 500
        """
      ).map { try ($0[0], $0[1]) }
      guard let end = rows.last?.id else { break }
      last = end
      // A key that does not decrypt is skipped, and `audit check` reports it.
      let oldMaster = try self.keys.master(old)
      let keys = rows.map {
        SessionKey(session: $0.id, wrapped: $0.wrapped, by: oldMaster)?.wrapped(by: master)
      }
      // Skip the rows that the log's writer has locked, to avoid a deadlock with it.
      moved += try await pool.run(
        """
        WITH free AS (
          SELECT id, new FROM vitakyc.sessions
          JOIN unnest(\(array: rows.map(\.id)), \(array: rows.map(\.wrapped)), \(array: keys))
            AS keys (id, old, new) USING (id)
          WHERE wrapped_key = old AND new IS NOT NULL FOR UPDATE OF sessions SKIP LOCKED)
        UPDATE vitakyc.sessions SET master_key = \(current), wrapped_key = free.new
        FROM free WHERE sessions.id = free.id RETURNING true
        """
      ).count
    }
    return moved
  }
}
