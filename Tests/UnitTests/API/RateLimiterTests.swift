import Basics
import EventLoop
import Testing

@testable import API

struct RateLimiterTests {
  private let limiter = RateLimiter(perSecond: 20, burst: 100)
  private let start = Deadline.now

  private func admitted(of count: Int, for key: String = "a", after milliseconds: Int = 0) -> Int {
    (0..<count).count { _ in limiter.delay(for: key, at: start + .milliseconds(milliseconds)) == nil }
  }

  @Test func burstThenTheSteadyRate() {
    #expect(admitted(of: 150) == 100)
    #expect(admitted(of: 150, after: 1000) == 20)
  }

  @Test func delayIsExactAndRefusalsCostNothing() {
    #expect(admitted(of: 500) == 100)
    #expect(limiter.delay(for: "a", at: start + .milliseconds(10)) == .milliseconds(40))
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
}
