import JSON
import Onboarding

/// A sequence of releases: the SDK's or the app's, on one platform.
struct Series: Sendable, Hashable {
  enum Kind: String, Sendable {
    case sdk, app
  }

  let kind: Kind
  let platform: String
}

/// Where a session can be lost: during a step, or between its end and whatever comes next.
struct Place: Sendable {
  let step: StepName
  let isAfter: Bool
  private let slots: (tried: Slot, failed: Slot, stopped: Slot)

  static let all = Slot.steps.flatMap { step in
    let slots = (Slot.step(step, .tried), Slot.step(step, .failed), Slot.step(step, .stoppedAfter))
    return [false, true].map { Place(step: step, isAfter: $0, slots: slots) }
  }

  func outcome(in sums: Sums) -> (sessions: Int, lost: Int) {
    let tried = sums[slots.tried]
    let failed = sums[slots.failed]
    return isAfter ? (tried - failed, sums[slots.stopped]) : (tried, failed)
  }
}

package struct Regression: Sendable, JSONValue {
  package static let labelNames = ["release", "platform", "version", "step", "phase"]

  let series: Series
  let version: Version
  let place: Place
  let baseline: [Version]
  let days: (first: Day, last: Day)
  let comparison: Comparison

  /// Which release, and where.
  package var labels: [String] {
    [
      series.kind.rawValue, series.platform, version.description, place.step.rawValue,
      place.isAfter ? "after" : "during",
    ]
  }

  /// The sessions lost beyond those that the earlier releases would have lost.
  package var lostSessions: Int { Int((comparison.lost - comparison.expected).rounded()) }

  package var json: JSON {
    func rate(_ lost: Double) -> Double { (lost / comparison.sessions * 10_000).rounded() / 10_000 }
    return JSON.object(zip(Self.labelNames, labels).map { JSON.Member($0, $1.json) }) + [
      "first_day": days.first, "last_day": days.last, "sessions": Int(comparison.sessions),
      "drop_rate": rate(comparison.lost), "baseline_versions": baseline.map(\.description),
      "baseline_sessions": Int(comparison.earlierSessions), "baseline_drop_rate": rate(comparison.expected),
      "lost_sessions": lostSessions,
    ]
  }
}

package struct Findings: Sendable, JSONValue {
  /// How many pairs of a release in use and a place had enough sessions to be compared.
  package internal(set) var compared = 0
  /// The costliest first.
  package internal(set) var regressions: [Regression] = []

  package var json: JSON { ["compared": compared, "items": regressions] }
}
