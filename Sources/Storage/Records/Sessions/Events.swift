import Basics
import JSON
import Ledger
import Onboarding
import Postgres

/// The SDKs' events. They change no session, so they bypass the log.
package struct Events: Sendable {
  package let pool: Pool
  package let log: Log

  /// Stores the events. Returns `answer`, or the earlier answer if this idempotency key was already used.
  package func add(
    _ events: [SDKEvent], to stored: StoredSession, from sdk: SDKRelease?, in app: Version?, limit: Int,
    answer: JSON,
    idempotencyKey: IdempotencyKey?
  ) async throws -> JSON {
    try log.requireRunning()
    let platform = SDKEvent.platforms.first { $0 == sdk?.platform }
    let parts: SQL = """
      fresh AS (
        SELECT DISTINCT ON (id) * FROM unnest(
          \(array: events.map { stored.key.alias(for: Framed("event id").adding($0.id)) }), \(array: events.map(\.name)),
          \(array: events.map(\.time)), \(array: events.map(\.payload.bytes.text)))
          WITH ORDINALITY AS sent (id, name, happened_at, payload, position)
        WHERE (SELECT true FROM vitakyc.events WHERE session = \(stored.id) AND id = sent.id) IS NULL
        ORDER BY id, position),
      granted AS (
        INSERT INTO vitakyc.usage (session, events)
        SELECT \(stored.id), count(*) FROM fresh HAVING count(*) <= \(limit)
        ON CONFLICT (session) DO UPDATE SET events = usage.events + excluded.events
        WHERE excluded.events = 0 OR usage.events + excluded.events <= \(limit)
        RETURNING session),
      stored AS (
        INSERT INTO vitakyc.events (
          session, id, name, happened_at, product_code, platform, sdk_version, app_version, payload)
        SELECT session, id, name, happened_at, \(stored.session.productCode), \(platform),
          \(sdk?.version.description), \(app?.description), payload::jsonb
        FROM granted, fresh ON CONFLICT DO NOTHING),
      noted AS (INSERT INTO vitakyc.uncounted (session) SELECT session FROM granted WHERE EXISTS (SELECT FROM fresh))
      """
    guard
      let answer = try await pool.change(parts, in: stored, answer: answer, idempotencyKey: idempotencyKey)
    else {
      throw Refusal.tooManyEventsInSession(limit: limit)
    }
    return answer
  }
}
