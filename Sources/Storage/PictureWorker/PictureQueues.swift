import Basics
import Checks
import EventLoop
import Synchronization

/// Shares the worker out. Cases, customers who wait for their warnings and staff each have their own queue, in
/// which the pictures of one customer hold one place at a time. A customer whose picture proves slow moves to a
/// fourth queue, with a single place.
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

  /// For the warnings of a step. Throws `TimedOut` if no place comes free by the deadline.
  package func advise<Value>(
    _ owner: String, on loop: EventLoop, within time: Duration, _ work: (Deadline) async throws -> Value
  ) async throws -> Value {
    let deadline = Deadline.after(time)
    return try await (isSlow(owner) ? slow : customers).pass(for: owner, on: loop, until: deadline) {
      // Work that had much less than a turn may well run out of time without being slow.
      let hasFairTime = deadline - .now > Self.turnTime * 0.9
      defer { if hasFairTime, deadline.hasPassed { markSlow(owner) } }
      return try await work(deadline)
    }
  }

  /// For staff who look at a picture of this customer. Throws `TimedOut` likewise.
  package func show<Value>(
    _ owner: String, on loop: EventLoop, within time: Duration, _ work: (Deadline) async throws -> Value
  ) async throws -> Value {
    let deadline = Deadline.after(time)
    return try await staff.pass(for: owner, on: loop, until: deadline) { try await work(deadline) }
  }

  func isSlow(_ owner: String) -> Bool { slowUntil.withLock { $0.value(for: owner) }?.hasPassed == false }

  func markSlow(_ owner: String) { slowUntil.withLock { $0.insert(.after(Self.slowPeriod), for: owner) } }
}
