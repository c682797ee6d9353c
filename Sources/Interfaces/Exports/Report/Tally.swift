import AuditLog
import Basics
import ExportFormat

/// What the report says of the entries. Its size does not grow with their number.
struct Tally {
  private(set) var byType: [String: Int] = [:]
  /// The number of times that a case reached each status.
  private(set) var byStatus: [String: Int] = [:]
  private(set) var alertsByCode: [String: Int] = [:]
  private(set) var firstAlerts: [Entry] = []
  private(set) var firstEntries: [Entry] = []
  private(set) var last: Entry?
  private(set) var lastStatus: String?

  static let alertType = "security.alert"

  mutating func add(_ entry: Entry) {
    byType[entry.type, default: 0] += 1
    // These only repeat the status, for the feed.
    if let status = entry.status,
      !["sanctions.hit", "checks.worsened", "session.reopening_ended"].contains(entry.type)
    {
      byStatus[status, default: 0] += 1
      lastStatus = status
    }
    if entry.type == Self.alertType {
      alertsByCode[entry.alertCode, default: 0] += entry.alertCount
      if firstAlerts.count < 40 { firstAlerts.append(entry) }
    }
    if firstEntries.count < 500 { firstEntries.append(entry) }
    last = entry
  }
}

extension Entry {
  var alertCode: String { data["code"].string ?? "?" }
  /// A summary stands for the alerts that had no entry of their own.
  var alertCount: Int { data["count"].integer ?? 1 }
}
