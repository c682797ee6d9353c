import Basics
import Keys
import Postgres

/// Where the screening pass has got to, and which appliance is working on it.
package struct RescreeningStore: Sendable {
  /// The progress as it was read. A claim fails if another appliance has changed it since.
  package struct Saved: Sendable {
    fileprivate let bytes: Bytes?
  }

  package let pool: Pool
  package let keys: Keyring

  package func saved() async throws -> Saved {
    Saved(bytes: try await pool.run("SELECT progress FROM vitakyc.rescreening").first?[0])
  }

  package func progress(_ saved: Saved, for listChange: Int) -> RescreeningProgress {
    RescreeningProgress(saved.bytes, for: listChange, keys: keys)
  }

  /// Claims the next page. This only saves work: if the claim expires, two appliances screen one page and each
  /// hit still counts once.
  package func claim(from saved: Saved) async throws -> Bool {
    try await !pool.run(
      """
      INSERT INTO vitakyc.rescreening (progress, claimed_until) VALUES ('', now() + interval '10 s')
      ON CONFLICT (only_row) DO UPDATE SET claimed_until = excluded.claimed_until
      WHERE rescreening.progress = \(saved.bytes)
        AND rescreening.claimed_until NOT BETWEEN now() AND excluded.claimed_until
      RETURNING true
      """
    ).isEmpty
  }

  /// Ends the claim. With no `progress`, the page is left to be done again.
  package func release(from saved: Saved, at progress: RescreeningProgress?) async throws {
    let old = saved.bytes ?? []
    let new = progress?.encrypted(keys) ?? old
    try await pool.run(
      "UPDATE vitakyc.rescreening SET progress = \(new), claimed_until = now() WHERE progress = \(old)")
  }

  /// The latest identity of each of these sessions, still encrypted.
  package func identities(of ids: [String]) async throws -> [String: Bytes] {
    let rows = try await pool.run(
      """
      SELECT DISTINCT ON (session) session, content FROM vitakyc.steps
      WHERE session = ANY(\(array: ids)) AND name = 'identity' ORDER BY session, round DESC
      """)
    return Dictionary(try rows.map { try ($0[0], $0[1]) }) { first, _ in first }
  }
}
