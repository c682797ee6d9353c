import Basics
import EventLoop
import Figures
import JSON
import Postgres

/// Which sessions to count. A nil member lets them all through, and both days are included.
package struct FunnelFilter: Sendable {
  package var from: Day?
  package var to: Day?
  package var product: String?
  package var platform: String?
  package var sdkVersion: String?
  package var appVersion: String?

  package init() {}
}

/// Reads what the `Tallier` has counted. The adding up is done off the loop.
package struct Dashboard: Sendable {
  let pool: Pool
  /// The bank's; nil for UTC.
  package let zone: TimeZone?

  package func funnel(_ filter: FunnelFilter) async throws -> JSON {
    var period = FunnelFilter()
    (period.from, period.to, period.product) = (filter.from, filter.to, filter.product)
    let journeys = try await Tallies.journeys.rows(filter, pool: pool)
    let answered = try await Tallies.answers.rows(period, pool: pool)
    return try await offLoop {
      var (funnel, answers) = (Funnel(), Answers())
      for row in journeys { try funnel.add(Cohort(row), packed: row[5]) }
      for row in answered { try answers.add(Day(number: row[0]), packed: row[5]) }
      return funnel.json + [
        "decisions": answers.json, "time_zone": zone?.description ?? "UTC", "today": Day(of: .now, in: zone),
      ]
    }
  }

  package func regressions() async throws -> Findings {
    let today = Day(of: .now, in: zone)
    var recent = FunnelFilter()
    recent.from = today - (Detector.days - 1)
    let rows = try await Tallies.journeys.rows(recent, pool: pool)
    return try await offLoop {
      var detector = Detector()
      for row in rows { try detector.add(Cohort(row), packed: row[5]) }
      return detector.findings(on: today)
    }
  }

  package func measureRegressions() async throws {
    let found = try await regressions().regressions
    StoreMetrics.regressions.replace(
      with: Dictionary(found.map { ($0.labels, Double($0.lostSessions)) }) { $1 })
  }
}
