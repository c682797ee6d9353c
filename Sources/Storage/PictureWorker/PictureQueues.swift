import Basics
import Checks
import EventLoop
import Synchronization

/// Shares the worker fairly. Checks of cases, customers waiting for warnings and staff each have their own
/// queue, in which one customer's pictures take one slot at a time. A customer whose picture proves slow moves
/// to a fourth queue, with a single slot.
package final class PictureQueues: Sendable {
  /// How long a picture may take before it counts as slow. An ordinary one takes under a second.
  static let turnTime = Duration.seconds(3)
  private static let slowPeriod = Duration.minutes(10)

  package let cases: FairSemaphore
  let slow = FairSemaphore(places: 1)
  /// How many cases are in the slow queue.
  let slowCases = Atomic(0)
  private let customers: FairSemaphore
  private let staff: FairSemaphore
  private let slowUntil = Mutex(BoundedCache<String, Deadline>(capacity: 4096))

  init(places: Int) {
    cases = FairSemaphore(places: places)
    customers = FairSemaphore(places: places)
    staff = FairSemaphore(places: places)
  }

  /// Runs a job whose result a customer is waiting for. Throws `TimedOut` if no slot comes free by the
  /// deadline.
  package func advise<Value>(
    _ owner: String, on loop: EventLoop, within time: Duration, _ work: (Deadline) async throws -> Value
  ) async throws -> Value {
    let deadline = Deadline.after(time)
    return try await (isSlow(owner) ? slow : customers).pass(for: owner, on: loop, until: deadline) {
      // A job that started with much less than a full turn can time out without being slow.
      let hasFairTime = deadline - .now > Self.turnTime * 0.9
      defer { if hasFairTime, deadline.hasPassed { markSlow(owner) } }
      return try await work(deadline)
    }
  }

  /// Runs a job for staff who are viewing this customer's picture. Throws `TimedOut` as `advise` does.
  package func show<Value>(
    _ owner: String, on loop: EventLoop, within time: Duration, _ work: (Deadline) async throws -> Value
  ) async throws -> Value {
    let deadline = Deadline.after(time)
    return try await staff.pass(for: owner, on: loop, until: deadline) { try await work(deadline) }
  }

  func isSlow(_ owner: String) -> Bool { slowUntil.withLock { $0.value(for: owner) }?.hasPassed == false }

  func markSlow(_ owner: String) { slowUntil.withLock { $0.insert(.after(Self.slowPeriod), for: owner) } }
}
