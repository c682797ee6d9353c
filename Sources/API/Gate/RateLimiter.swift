import Basics
import EventLoop
import Synchronization

/// A budget of requests for each key, shared by all loops. Each key keeps one number: when its budget will be
/// full again.
final class RateLimiter: Sendable {
  private let cost: Duration
  private let allowance: Duration
  private let origin = Deadline.now
  private let fullAt = Mutex(BoundedCache<String, Duration>(capacity: 65_536))

  init(perSecond: Int, burst: Int) {
    cost = .seconds(1) / perSecond
    allowance = cost * burst
  }

  /// Nil if the request may go on; else how long to wait.
  func delay(for key: String, at time: Deadline = .now) -> Duration? {
    let now = time - origin
    return fullAt.withLock { fullAt in
      let next = max(fullAt.value(for: key) ?? now, now) + cost
      guard next - now <= allowance else { return next - now - allowance }
      fullAt.insert(next, for: key)
      return nil
    }
  }
}
