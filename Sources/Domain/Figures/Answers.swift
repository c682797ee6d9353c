import Basics
import JSON
import Onboarding

/// The answers that customers were given in a period, and how long each waited since submitting.
package struct Answers {
  /// The position of a status here is its stored slot, so only append.
  private static let kinds: [(status: Session.Status, name: String)] = [
    (.approved, "approved"), (.rejected, "rejected"), (.needsResubmission, "sent_back"),
  ]
  private static let firstBand = 8

  private var days: [Day: Sums] = [:]

  package init() {}

  /// What one answer adds; nil if this status is no answer. `wait` is nil if the submission is not known.
  package static func counts(for status: Session.Status, after wait: Duration?) -> Counts? {
    guard let kind = kinds.firstIndex(where: { $0.status == status }) else { return nil }
    var counts = Counts()
    counts[Slot(number: kind)] = 1
    if let wait { counts[Slot(number: firstBand + Bands.band(of: wait.seconds))] = 1 }
    return counts
  }

  package mutating func add(_ day: Day, packed: Bytes) { days[day, default: Self.none].add(packed) }

  package var json: JSON {
    let total = days.values.reduce(into: Self.none) { $0.add($1) }
    return Self.view(total)
      + .withNulls([
        "p90_seconds": Self.wait(90, in: total),
        "by_day": days.sorted { $0.key < $1.key }.map { ["day": $0.key] as JSON + Self.view($0.value) },
      ])
  }

  private static var none: Sums { Sums(slots: firstBand + Bands.count) }

  private static func view(_ sums: Sums) -> JSON {
    JSON.object(kinds.enumerated().map { JSON.Member($1.name, sums[Slot(number: $0)].json) })
      + .withNulls(["median_seconds": wait(50, in: sums)])
  }

  private static func wait(_ percent: Int, in sums: Sums) -> Int? {
    Bands.percentile(percent) { sums[Slot(number: firstBand + $0)] }
  }
}
