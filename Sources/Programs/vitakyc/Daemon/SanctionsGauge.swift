import Metrics
import Records

/// Tells Prometheus how many people are on the sanctions lists, so that an empty list raises an alert.
actor SanctionsGauge {
  static let meter = Meter(
    gauge: "vitakyc_sanctions_listed", "People on the sanctions lists in force. At 0, nobody is screened.")

  private let store: Storage
  /// The entry that had last changed the lists when they were counted.
  private var counted: Int?

  init(_ store: Storage) { self.store = store }

  func measure() async throws {
    guard try await store.log.recentHead().listEdition != counted else { return }
    let edition = try await store.lists.current()
    let sanctions = edition.lists.filter { $0.kind == .sanctions }
    Self.meter.set(Double(sanctions.map(\.count).reduce(0, +)))
    counted = edition.index
  }
}
