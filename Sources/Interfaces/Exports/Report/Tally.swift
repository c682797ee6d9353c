import AuditLog
import Basics
import ExportFormat

/// What the report says of the entries. Its size does not grow with their number.
struct Tally {
  private(set) var byType: [String: Int] = [:]
  /// The number of times that a case reached each status.
  private(set) var byStatus: [String: Int] = [:]
  private(set) var alertsByCode: [String: Int] = [:]
  private(set) var firstAlerts: [(entry: Entry, alert: SecurityAlert)] = []
  private(set) var firstEntries: [Entry] = []
  private(set) var last: Entry?
  private(set) var lastStatus: String?

  mutating func add(_ entry: Entry) {
    byType[entry.typeName, default: 0] += 1
    switch entry.event {
    case .sessionChanged(let change):
      guard let status = change.transition?.status.rawValue else { break }
      byStatus[status, default: 0] += 1
      lastStatus = status
    case .securityAlert(let alert):
      alertsByCode[alert.code, default: 0] += alert.count
      if firstAlerts.count < 40 { firstAlerts.append((entry, alert)) }
    default: break
    }
    if firstEntries.count < 500 { firstEntries.append(entry) }
    last = entry
  }
}

extension SecurityAlert {
  /// A summary entry counts for the alerts that had no entry of their own.
  var count: Int { summarised ?? 1 }
}
