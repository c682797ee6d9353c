/// Bounds the number of cohorts. A phone can claim any SDK version, and each version makes a cohort that every
/// read must add up. So past a limit for one day and platform, a new SDK version counts as unknown. The app's
/// version comes from the bank's token, and is not limited.
package struct VersionLimit {
  private struct Key: Hashable {
    let day: Day
    let platform: String
  }

  private static let most = 20

  private var versions: [Key: Set<String>] = [:]

  package init(stored: [Cohort]) {
    for cohort in stored where !cohort.origin.sdkVersion.isEmpty {
      versions[Key(day: cohort.day, platform: cohort.origin.platform), default: []].insert(
        cohort.origin.sdkVersion)
    }
  }

  /// The cohort to count it in.
  package mutating func admit(_ cohort: Cohort) -> Cohort {
    var origin = cohort.origin
    let key = Key(day: cohort.day, platform: origin.platform)
    if versions[key, default: []].count < Self.most, !origin.sdkVersion.isEmpty {
      versions[key, default: []].insert(origin.sdkVersion)
    }
    if !versions[key, default: []].contains(origin.sdkVersion) { origin.sdkVersion = "" }
    return Cohort(day: cohort.day, origin: origin)
  }
}
