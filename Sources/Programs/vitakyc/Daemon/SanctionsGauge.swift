import Metrics
import Records

/// Tells Prometheus how many people are on the sanctions lists, so that an empty list raises an alert.
actor SanctionsGauge {
  static let meter = Meter(
    gauge: "vitakyc_sanctions_listed", "People on the sanctions lists in force. At 0, nobody is screened.")

  private let storage: Storage
  /// The entry that had last changed the lists when they were counted.
  private var counted: Int?

  init(_ storage: Storage) { self.storage = storage }

  func measure() async throws {
    guard try await storage.log.recentHead().lastListChange != counted else { return }
    let inForce = try await storage.lists.current()
    let sanctions = inForce.lists.filter { $0.kind == .sanctions }
    Self.meter.set(Double(sanctions.map(\.count).reduce(0, +)))
    counted = inForce.index
  }
}
