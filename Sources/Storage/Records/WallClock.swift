import Basics

/// The time by which business rules go: expiry, retention, daily limits. Only code can choose another than the
/// system's, which a test does to skip years. The log's entries never go by it, since their time must agree with the
/// database's.
package struct WallClock: Sendable {
  package static let system = WallClock { .now }

  private let read: @Sendable () -> Timestamp

  package init(_ read: @escaping @Sendable () -> Timestamp) { self.read = read }

  package var now: Timestamp { read() }
}
