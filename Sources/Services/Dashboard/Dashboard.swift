// The figures of the staff dashboard: where customers give up, which release does worse, and what waits for a
// decision. They are counts alone, so reading them is not audited. `Dashboard` is the one use case.
import Basics
import EventLoop
import Figures
import JSON
import Metrics
import Records

/// Reads what the `FunnelCounter` has counted. The adding up is done off the loop.
package struct Dashboard: Sendable {
  package static let regressionGauge = Meter(
    gauge: "vitakyc_regression_lost_sessions",
    "Sessions that a release lost at a step beyond what earlier releases would have, if chance does not explain it.",
    labels: Regression.labelNames)

  package let store: FunnelStore
  /// The bank's time zone; nil for UTC.
  package let zone: TimeZone?

  package init(store: FunnelStore, zone: TimeZone?) {
    self.store = store
    self.zone = zone
  }

  /// The daemon's background job.
  package func countNewEvents() async throws { try await store.counter(in: zone).catchUp() }

  package func funnel(_ filter: FunnelFilter) async throws -> JSON {
    var period = FunnelFilter()
    period.from = filter.from
    period.to = filter.to
    period.product = filter.product
    let journeys = try await store.journeys(filter)
    let answered = try await store.answers(period)
    return try await offLoop {
      var funnel = Funnel()
      var answers = Answers()
      try journeys.decode { funnel.add($0, packed: $1) }
      try answered.decode { answers.add($0.day, packed: $1) }
      return funnel.json + [
        "decisions": answers.json, "time_zone": zone?.description ?? "UTC",
        "today": Day(of: store.clock.now, in: zone),
      ]
    }
  }

  package func regressions() async throws -> Findings {
    let today = Day(of: store.clock.now, in: zone)
    var recent = FunnelFilter()
    recent.from = today - (Detector.days - 1)
    let rows = try await store.journeys(recent)
    return try await offLoop {
      var detector = Detector()
      try rows.decode { detector.add($0, packed: $1) }
      return detector.findings(on: today)
    }
  }

  package func measureRegressions() async throws {
    let found = try await regressions().regressions
    Self.regressionGauge.replace(
      with: Dictionary(found.map { ($0.labels, Double($0.lostSessions)) }) { $1 })
  }
}
