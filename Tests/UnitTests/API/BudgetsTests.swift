import Basics
import EventLoop
import Onboarding
import Testing

@testable import API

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

  @Test func requestsInFlightAreCappedUntilOneEnds() {
    var slots = (0..<150).compactMap { _ in budgets.slot(for: .init("ksn", "a"), within: limits) }
    #expect(slots.count == 100)
    #expect(budgets.slot(for: .init("ksn", "b"), within: limits) != nil)
    slots.removeLast()
    #expect(budgets.slot(for: .init("ksn", "a"), within: limits) != nil)
    withExtendedLifetime(slots) {}
  }
}
