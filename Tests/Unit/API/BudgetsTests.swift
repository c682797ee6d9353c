import Basics
import EventLoop
import Onboarding
import Testing

@testable import API
@testable import Casework

struct BudgetsTests {
  private let budgets = Budgets()
  /// 20 a second, in bursts of 100.
  private let limits = Policy().limits
  private let start = Deadline.now

  private func admitted(of count: Int, for key: String = "a", after milliseconds: Int = 0) -> Int {
    (0..<count).count { _ in
      budgets.delay(for: .init("ksn", key), within: limits, at: start + .milliseconds(milliseconds)) == nil
    }
  }

  @Test func burstThenTheSteadyRate() {
    #expect(admitted(of: 150) == 100)
    #expect(admitted(of: 150, after: 1000) == 20)
  }

  @Test func delayIsExactAndRefusalsCostNothing() {
    #expect(admitted(of: 500) == 100)
    #expect(
      budgets.delay(for: .init("ksn", "a"), within: limits, at: start + .milliseconds(10))
        == .milliseconds(40))
    #expect(admitted(of: 1, after: 49) == 0)
    #expect(admitted(of: 2, after: 50) == 1)
  }

  @Test func restEarnsOneBurstAtMost() {
    #expect(admitted(of: 1) == 1)
    #expect(admitted(of: 500, after: 3_600_000) == 100)
  }

  @Test func eachKeyHasItsOwnBudget() {
    #expect(admitted(of: 150, for: "a") == 100)
    #expect(admitted(of: 150, for: "b") == 100)
  }

  @Test func bodyCostsByItsWeightButNeverAWholeBurst() throws {
    for (key, weight, left) in [("small", 16_000, 100), ("large", 1 << 20, 36), ("huge", 1 << 30, 26)] {
      let slot = try #require(budgets.slot(for: .init("ksn", key), within: limits))
      try slot.pay(forWeight: weight / 2, within: limits, at: start)
      try slot.pay(forWeight: weight, within: limits, at: start)
      #expect(admitted(of: 150, for: key) == left)
    }
  }

  @Test func refusedBodyPassesAfterTheDelayThatItWasTold() throws {
    func send(after milliseconds: Int) throws -> Refusal? {
      #expect(admitted(of: 1, after: milliseconds) == 1)
      let slot = try #require(budgets.slot(for: .init("ksn", "a"), within: limits))
      return refusal {
        try slot.pay(forWeight: 1 << 20, within: limits, at: start + .milliseconds(milliseconds))
      }
    }
    #expect(try send(after: 0) == nil)
    let delay = try #require(send(after: 0)?.retryAfter)
    #expect(try send(after: delay.milliseconds) == nil)
  }

  @Test func sessionWritesItsRoomTwiceThenOnceAnHour() {
    let meter = UploadMeter()
    func write(_ count: Int, ahead: Int = 0, afterMinutes minutes: Int = 0) -> Duration? {
      refusal {
        try meter.payForUpload(
          of: count, ahead: ahead, in: "ksn", within: limits, at: start + .minutes(minutes))
      }?.retryAfter
    }
    let room = limits.sessionBytes
    #expect(write(room, ahead: room) == nil)
    #expect(write(room) == nil)
    #expect(write(0, ahead: room / 4) == .minutes(15))
    #expect(write(room / 4, afterMinutes: 15) == nil)
  }

  @Test func requestsInACrowdTakeTurns() async throws {
    let order = try await Task(executorPreference: sharedLoop) {
      let key = Budgets.Key("ksn", "a")
      var slots = (0..<5).compactMap { _ in budgets.slot(for: key, within: limits) }
      for slot in slots { try await slot.awaitTurn(on: sharedLoop) }
      let sixth = Task(executorPreference: sharedLoop) {
        try await budgets.slot(for: key, within: limits)?.awaitTurn(on: sharedLoop)
        return ContinuousClock.now
      }
      await sharedLoop.sleep(for: .milliseconds(5))
      let fifthEnded = ContinuousClock.now
      slots.removeLast()
      return try await [fifthEnded, sixth.value]
    }.value
    #expect(order[0] <= order[1])
  }

  @Test func requestsInFlightAreCappedUntilOneEnds() {
    var slots = (0..<150).compactMap { _ in budgets.slot(for: .init("ksn", "a"), within: limits) }
    #expect(slots.count == 100)
    #expect(budgets.slot(for: .init("ksn", "b"), within: limits) != nil)
    slots.removeLast()
    #expect(budgets.slot(for: .init("ksn", "a"), within: limits) != nil)
    withExtendedLifetime(slots) {}
  }
}
