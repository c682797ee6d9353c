// The dashboard's arithmetic. `Journey` turns one session's SDK events into `Counts`, `Funnel` adds those up for a
// period, and `Detector` finds the releases that lose more customers than earlier ones.
import Basics
import JSON
import Onboarding

/// The sessions of a period, added up.
package struct Funnel {
  private static let mostVersions = 100

  private var total = Sums()
  private var days: [Day: Sums] = [:]
  private var origins: [Origin: Sums] = [:]

  package init() {}

  package mutating func add(_ cohort: Cohort, packed: Bytes) {
    total.add(packed)
    days[cohort.day, default: Sums(slots: 2)].add(packed)
    origins[cohort.origin, default: Sums(slots: Slot.briefCount)].add(packed)
  }

  package var json: JSON {
    let steps = Slot.steps.map { step in
      let time = { Bands.percentile($0) { total[.duration(of: step, band: $0)] } }
      return total.progress(at: step) + .withNulls(["median_ms": time(50), "p90_ms": time(90)])
    }
    let errors = ([nil] + Slot.steps).flatMap { step in
      mishaps(.error, at: step) { .withNulls(["step": step, "code": $0]) }
    }
    return [
      "sessions": total.milestones + ["cancelled": total[.sessions(.cancelled)]], "steps": steps,
      "errors": Self.commonestFirst(errors),
      "quality": Self.commonestFirst(mishaps(.poorCapture) { .withNulls(["capture_type": $0]) }),
      "liveness": [
        "detected": tally(.liveness, "liveness.detected"), "failed": tally(.liveness, "liveness.failed"),
      ] as JSON,
      "retries": Self.commonestFirst(mishaps(.retry) { .withNulls(["endpoint": $0]) }),
      "by_day": days.sorted { $0.key < $1.key }.map { ["day": $0.key] as JSON + $0.value.milestones },
      "by_platform": groups { [$0.platform] }.map { $0.view(["platform"]) },
      "by_product": groups { [$0.product] }.map { $0.view(["product_code"]) },
      "by_sdk_version": releases { [$0.platform, $0.sdkVersion] }.map {
        $0.view(["platform", "sdk_version"])
      },
      "by_app_version": releases { $0.appVersion.isEmpty ? nil : [$0.platform, $0.appVersion] }
        .map { $0.view(["platform", "app_version"]) },
    ]
  }

  private func tally(_ kind: Slot.Mishap, _ word: String?, at step: StepName? = nil) -> JSON {
    let slots = Slot.mishaps(kind, word, at: step)
    return ["sessions": total[slots.sessions], "events": total[slots.events]]
  }

  private func mishaps(_ kind: Slot.Mishap, at step: StepName? = nil, label: (String?) -> JSON) -> [JSON] {
    (kind.words + [nil]).filter { total[Slot.mishaps(kind, $0, at: step).events] > 0 }
      .map { label($0) + tally(kind, $0, at: step) }
  }

  private static func commonestFirst(_ tallies: [JSON]) -> [JSON] {
    tallies.sorted { $0["sessions"].integer ?? 0 > $1["sessions"].integer ?? 0 }
  }

  /// Largest first.
  private func groups(by labels: (Origin) -> [String]?) -> [Group] {
    var sums: [[String]: Sums] = [:]
    for (origin, counted) in origins {
      if let labels = labels(origin) { sums[labels, default: Sums(slots: Slot.briefCount)].add(counted) }
    }
    return sums.map { Group(labels: $0.key, sums: $0.value) }.sorted {
      $0.size == $1.size ? $0.labels.lexicographicallyPrecedes($1.labels) : $0.size > $1.size
    }
  }

  /// By platform, newest first.
  private func releases(by labels: (Origin) -> [String]?) -> [Group] {
    groups(by: labels).prefix(Self.mostVersions).sorted { left, right in
      guard left.labels[0] == right.labels[0] else { return left.labels[0] < right.labels[0] }
      guard let newer = Version(left.labels[1]) else { return false }
      return Version(right.labels[1]).map { $0 < newer } ?? true
    }
  }
}

private struct Group {
  let labels: [String]
  let sums: Sums

  var size: Int { sums[.sessions(.started)] }

  func view(_ names: [String]) -> JSON {
    JSON.object(zip(names, labels).map { JSON.Member($0, $1.isEmpty ? .null : $1.json) }) + sums.milestones
      + ["steps": Slot.steps.map(sums.progress)]
  }
}

extension Sums {
  fileprivate var milestones: JSON {
    ["started": self[.sessions(.started)], "submitted": self[.sessions(.submitted)]]
  }

  fileprivate func progress(at step: StepName) -> JSON {
    [
      "name": step, "started": self[.step(step, .started)], "completed": self[.step(step, .completed)],
      "dropped": self[.step(step, .dropped)], "under_way": self[.step(step, .underWay)],
    ]
  }
}
