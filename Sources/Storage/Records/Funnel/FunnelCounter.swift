import AuditLog
import Basics
import Figures
import Ledger
import Metrics
import Onboarding
import Postgres

/// Updates the dashboard's counts from the events and the log. One appliance counts at a time, each turn in one
/// transaction, so nothing is counted twice or left out whatever fails.
package struct FunnelCounter: Sendable {
  /// A turn is kept small, so that it frees its connection soon.
  private static let eventsPerTurn = 5000
  private static let entriesPerTurn = 5000

  package static let lag = Meter(
    gauge: "vitakyc_funnel_lag_seconds", "How long the oldest SDK event has waited to be counted.")

  package let zone: TimeZone?
  package let pool: Pool

  package func catchUp() async throws {
    while !Task.isCancelled {
      let row = try await pool.run(
        """
        SELECT (SELECT min(due_at) FROM vitakyc.uncounted), now(), next_entry <= \(LogReader.lastIndex)
        FROM vitakyc.counting WHERE only_row
        """
      ).only()
      let due: Timestamp? = try row[0]
      let now: Timestamp = try row[1]
      let hasEntries: Bool = try row[2]
      Self.lag.set(max(0, (now - (due ?? now)) / .seconds(1)))
      let hasSessions = due.map { $0 <= now } ?? false
      guard hasSessions || hasEntries, try await takeTurn(sessions: hasSessions) else { return }
    }
  }

  /// True if work is left, and another turn should follow at once.
  private func takeTurn(sessions: Bool) async throws -> Bool {
    // No need to wait for the disk: a turn that a crash loses is lost whole, and taken again.
    try await pool.transaction(opening: "SET LOCAL synchronous_commit = off", idleTimeout: .seconds(2)) {
      pool in
      let lock = try await pool.run(
        """
        SELECT next_entry, \(LogReader.lastIndex) + 1, now() FROM vitakyc.counting WHERE only_row
        FOR UPDATE SKIP LOCKED
        """)
      guard let row = lock.first else { return false }
      let next: Int = try row[0]
      let size: Int = try row[1]
      let now: Timestamp = try row[2]
      let end = min(size, next + Self.entriesPerTurn)
      if next < end { try await countAnswers(in: next..<end, pool: pool) }
      guard sessions else { return end < size }
      try await count(takeSessions(pool: pool), at: now, pool: pool)
      let left = try await pool.run(last: "SELECT FROM vitakyc.uncounted WHERE due_at <= now() LIMIT 1")
      return end < size || !left.isEmpty
    }
  }

  /// An event that commits after this has a row of its own in `uncounted`, so it cannot be missed.
  private func takeSessions(pool: Pool) async throws -> [String] {
    try await pool.run(
      """
      WITH due AS MATERIALIZED (
        SELECT ctid AS place, session, due_at FROM vitakyc.uncounted WHERE due_at <= now()
        ORDER BY due_at LIMIT 500),
      sized AS MATERIALIZED (
        SELECT session, min(due_at) AS due_at, array_agg(place) AS places,
          coalesce((SELECT events FROM vitakyc.usage WHERE session = due.session), 0) AS events
        FROM due GROUP BY session),
      chosen AS MATERIALIZED (
        SELECT session, places FROM (
          SELECT *, sum(events) OVER (ORDER BY due_at, session) - events AS before FROM sized) AS summed
        WHERE before < \(Self.eventsPerTurn)),
      taken AS (DELETE FROM vitakyc.uncounted WHERE ctid = ANY (ARRAY (SELECT unnest(places) FROM chosen)))
      SELECT session FROM chosen
      """
    ).map { try $0[0] }
  }

  /// Subtracts each session's earlier contribution, and adds its present one.
  private func count(_ sessions: [String], at now: Timestamp, pool: Pool) async throws {
    var changes: [Cohort: Counts] = [:]
    var awaited: [String: Timestamp] = [:]
    let earlier = try await pool.run(
      """
      SELECT \(Tallies.cohortColumns), counts, session, judged_at FROM vitakyc.journeys
      WHERE session = ANY (\(array: sessions))
      """)
    for row in earlier {
      try changes[Cohort(row), default: Counts()].add(Counts(packed: row[5]), times: -1)
      let session: String = try row[6]
      let time: Timestamp? = try row[7]
      awaited[session] = time
    }
    let journeys = try await events(of: sessions, pool: pool).compactMap { session, events in
      Journey(events, in: zone, at: now).map { (session: session, journey: $0) }
    }
    let days = Set(journeys.map(\.journey.cohort.day))
    var limit = VersionLimit(stored: try await Tallies.journeys.cohorts(of: days, pool: pool))
    let cohorts = journeys.map { limit.admit($0.journey.cohort) }
    for (cohort, found) in zip(cohorts, journeys) {
      changes[cohort, default: Counts()].add(found.journey.counts)
    }
    let waiting = journeys.filter { $0.journey.judgedAt != nil && $0.journey.judgedAt != awaited[$0.session] }
    let emptied = Array(Set(sessions).subtracting(journeys.map(\.session)))
    try await pool.run(
      """
      WITH emptied AS (DELETE FROM vitakyc.journeys WHERE session = ANY (\(array: emptied))),
      waiting AS (
        INSERT INTO vitakyc.uncounted (session, due_at)
        SELECT unnest(\(array: waiting.map(\.session))), unnest(\(array: waiting.map(\.journey.judgedAt))))
      INSERT INTO vitakyc.journeys (session, \(Tallies.cohortColumns), counts, judged_at)
      SELECT unnest(\(array: journeys.map(\.session))), \(Tallies.values(of: cohorts)),
        unnest(\(array: journeys.map(\.journey.counts.packed))), unnest(\(array: journeys.map(\.journey.judgedAt)))
      ON CONFLICT (session) DO UPDATE SET (\(Tallies.cohortColumns), counts, judged_at) = (
        excluded.day, excluded.product_code, excluded.platform, excluded.sdk_version, excluded.app_version,
        excluded.counts, excluded.judged_at)
      """)
    try await Tallies.journeys.add(changes, pool: pool)
  }

  private func events(of sessions: [String], pool: Pool) async throws -> [String: [Journey.Event]] {
    let rows = try await pool.run(
      """
      SELECT session, name, happened_at, received_at, product_code, coalesce(platform, payload->>'platform', ''),
        coalesce(sdk_version, payload->>'sdk_version', ''), coalesce(app_version, ''), payload->>'step_name',
        coalesce(payload->>'error_code', payload->>'capture_type', payload->>'endpoint'), payload->>'duration_ms'
      FROM vitakyc.events WHERE session = ANY (\(array: sessions)) ORDER BY session, id
      """)
    var events: [String: [Journey.Event]] = [:]
    for row in rows {
      let session: String = try row[0]
      let step: String? = try row[8]
      let time: String? = try row[10]
      let origin = try Origin(product: row[4], platform: row[5], sdkVersion: row[6], appVersion: row[7])
      let event = try Journey.Event(
        row[1], happenedAt: row[2], receivedAt: row[3], origin: origin, step: step.flatMap(StepName.init),
        word: row[9] as String?, milliseconds: time.flatMap { Int($0) })
      events[session, default: []].append(event)
    }
    return events
  }
}
