import Basics
import EventLoop
import Onboarding
import Synchronization

/// What each customer and member of staff may still ask. It is shared by all loops and outlives a reload.
final class Budgets: Sendable {
  /// Whose budget. It is looked up five times a request, so it is hashed once.
  struct Key: Hashable {
    private let code: Int
    private let scope: String
    private let subject: String

    /// `scope` is a session's id, or words that cannot be one.
    init(_ scope: String, _ subject: String) {
      var hasher = Hasher()
      hasher.combine(scope)
      hasher.combine(subject)
      (code, self.scope, self.subject) = (hasher.finalize(), scope, subject)
    }

    func hash(into hasher: inout Hasher) { hasher.combine(code) }
  }

  /// A request in flight, for as long as this is kept.
  final class Slot {
    private let budgets: Budgets
    private let key: Key

    fileprivate init(_ budgets: Budgets, key: Key) { (self.budgets, self.key) = (budgets, key) }

    deinit {
      budgets.inFlight.withLock {
        if let count = $0.removeValue(forKey: key), count > 1 { $0[key] = count - 1 }
      }
    }
  }

  private let origin = Deadline.now
  /// One number for each key: when its budget will be full again.
  private let spending = Mutex(
    (fullAt: BoundedCache<Key, Duration>(capacity: 65_536), agedAt: Duration.zero))
  private let inFlight = Mutex<[Key: Int]>([:])

  /// Nil if the request may go on; else how long to wait.
  func delay(for key: Key, within limits: Limits, at time: Deadline = .now) -> Duration? {
    let (now, cost) = (time - origin, Duration.seconds(1) / limits.requestsPerSecond)
    let allowance = cost * limits.requestBurst
    return spending.withLock { spending in
      // A budget left alone for its allowance is full, as that of an unknown key is.
      if now - spending.agedAt >= allowance {
        spending.fullAt.age()
        spending.agedAt = now
      }
      let next = max(spending.fullAt.value(for: key) ?? now, now) + cost
      guard next - now <= allowance else { return next - now - allowance }
      spending.fullAt.insert(next, for: key)
      return nil
    }
  }

  /// Nil with a burst's worth already in flight. Without this, slow bodies sent under one token could take up
  /// every connection.
  func slot(for key: Key, within limits: Limits) -> Slot? {
    let isFree = inFlight.withLock { counts in
      guard counts[key] ?? 0 < limits.requestBurst else { return false }
      counts[key, default: 0] += 1
      return true
    }
    return isFree ? Slot(self, key: key) : nil
  }
}
