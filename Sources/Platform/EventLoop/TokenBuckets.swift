import Basics
import Synchronization

/// A token bucket for each key. Amounts are given as the time that the bucket takes to earn them back, so each
/// bucket is one number: when it will be full again.
package final class TokenBuckets<Key: Hashable & Sendable>: Sendable {
  private struct State {
    var fullAt = BoundedCache<Key, Duration>(capacity: 65_536)
    var agedAt = Duration.zero
  }

  private let origin = Deadline.now
  private let state = Mutex(State())

  package init() {}

  /// Nil if it was taken, with `reserve` still left. Otherwise nothing is taken, and this is how long to wait.
  package func take(
    _ amount: Duration, leaving reserve: Duration = .zero, from key: Key, capacity: Duration,
    at time: Deadline
  ) -> Duration? {
    let now = time - origin
    return state.withLock { state in
      // A bucket that was left alone for this long is full, as that of an unknown key is.
      if now - state.agedAt >= capacity {
        state.fullAt.age()
        state.agedAt = now
      }
      let next = max(state.fullAt.value(for: key) ?? now, now) + amount
      let shortfall = next + reserve - now - capacity
      guard shortfall <= .zero else { return shortfall }
      state.fullAt.insert(next, for: key)
      return nil
    }
  }
}
