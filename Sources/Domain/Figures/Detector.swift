import Basics
import JSON
import Onboarding

/// Finds the app or SDK releases that lose more sessions at some place in the journey than earlier releases
/// did, by more than chance explains.
package struct Detector: Sendable {
  private struct History: Sendable {
    let firstDay: Day
    var lastDay: Day
    /// For each place, by product.
    var losses = [[String: Losses]](repeating: [:], count: Place.all.count)
    var sessions = [Int](repeating: 0, count: Place.all.count)
  }

  /// How many days of cohorts the detector should be given.
  package static let days = 90
  /// A release that nobody has used for this long is no longer reported.
  private static let daysInUse = 7
  private static let fewestSessions = 30
  private static let earlierReleases = 3
  /// The chance that a sound release is ever reported, shared out between the places where it is compared.
  private static let falseAlarms = 0.05

  private var histories: [Series: [String: History]] = [:]

  package init() {}

  /// Cohorts come in order of day.
  package mutating func add(_ cohort: Cohort, packed: Bytes) {
    var sums = Sums(slots: Slot.briefCount)
    sums.add(packed)
    let origin = cohort.origin
    let day = cohort.day
    for (kind, version) in [(Series.Kind.sdk, origin.sdkVersion), (.app, origin.appVersion)]
    where !version.isEmpty && !origin.platform.isEmpty {
      let series = Series(kind: kind, platform: origin.platform)
      var history = histories[series]?.removeValue(forKey: version) ?? History(firstDay: day, lastDay: day)
      history.lastDay = day
      for (position, place) in Place.all.enumerated() {
        guard case (let sessions, let lost) = place.outcome(in: sums), sessions > 0 else { continue }
        history.sessions[position] += sessions
        history.losses[position][origin.product, default: Losses()].add(
          sessions: sessions, lost: lost, on: day)
      }
      histories[series, default: [:]][version] = history
    }
  }

  package func findings(on today: Day) -> Findings {
    var findings = Findings()
    for (series, versions) in histories {
      let releases = versions.compactMap { name, history in
        Version(name).map { (version: $0, history: history) }
      }
      .sorted { $0.version < $1.version }
      for position in Place.all.indices {
        let tried = releases.filter { $0.history.sessions[position] >= Self.fewestSessions }
        compare(tried, of: series, at: position, on: today, into: &findings)
      }
    }
    findings.regressions.sort {
      ($1.lostSessions, $0.labels.joined()) < ($0.lostSessions, $1.labels.joined())
    }
    return findings
  }

  private func compare(
    _ releases: [(version: Version, history: History)], of series: Series, at position: Int, on today: Day,
    into findings: inout Findings
  ) {
    var worse: Set<Int> = []
    for (rank, release) in releases.enumerated().dropFirst() {
      // Earlier releases that were themselves flagged are left out of the baseline. But once several in a row
      // are as bad, they become the baseline.
      let before = Array(max(0, rank - Self.earlierReleases)..<rank)
      let sound = before.filter { !worse.contains($0) }
      let baseline = (sound.isEmpty ? before : sound).map { releases[$0] }
      let comparison = Comparison(
        release.history.losses[position], with: baseline.map { $0.history.losses[position] })
      guard min(comparison.sessions, comparison.earlierSessions) >= Double(Self.fewestSessions) else {
        continue
      }
      let isWorse = comparison.evidence >= Double(Place.all.count) / Self.falseAlarms
      if isWorse { worse.insert(rank) }
      guard release.history.lastDay > today - Self.daysInUse else { continue }
      findings.compared += 1
      guard isWorse else { continue }
      findings.regressions.append(
        Regression(
          series: series, version: release.version, place: Place.all[position],
          baseline: baseline.map(\.version),
          days: (release.history.firstDay, release.history.lastDay), comparison: comparison))
    }
  }
}
