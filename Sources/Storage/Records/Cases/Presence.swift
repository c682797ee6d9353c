import Basics
import JSON
import Postgres

/// A member of staff has a case open. It only informs colleagues: it locks nothing, and is not in the log.
package struct Presence: Sendable, JSONValue {
  package let subject: String
  package let since: Timestamp

  /// The console renews it every 30 seconds.
  fileprivate static let isLive: SQL = "presence.seen_at > now() - interval '75 s'"

  package var json: JSON { ["by": subject, "since": since] }
}

extension Sessions {
  /// Who has each case open, in order of arrival.
  package func presence(on ids: [String]) async throws -> [String: [Presence]] {
    guard !ids.isEmpty else { return [:] }
    let rows = try await pool.run(
      """
      SELECT session, staff, since FROM vitakyc.presence
      WHERE session = ANY(\(array: ids)) AND \(Presence.isLive) ORDER BY since
      """)
    return try rows.reduce(into: [:]) {
      try $0[$1[0], default: []].append(Presence(subject: $1[1], since: $1[2]))
    }
  }

  package func announce(_ subject: String, on stored: StoredSession) async throws {
    try log.requireRunning()
    try await pool.run("DELETE FROM vitakyc.presence WHERE seen_at < now() - interval '75 s'")
    try await pool.run(
      """
      INSERT INTO vitakyc.presence (session, staff) VALUES (\(stored.id), \(subject))
      ON CONFLICT (session, staff) DO UPDATE SET seen_at = now()
      """)
  }

  package func withdraw(_ subject: String, from stored: StoredSession) async throws {
    try log.requireRunning()
    try await pool.run("DELETE FROM vitakyc.presence WHERE session = \(stored.id) AND staff = \(subject)")
  }
}
