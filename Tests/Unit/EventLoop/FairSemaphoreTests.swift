import Basics
import EventLoop
import Synchronization
import Testing

@Suite(.timeLimit(.minutes(1))) struct FairSemaphoreTests {
  private final class Crowd: Sendable {
    let count = Mutex((inside: 0, most: 0, served: 0))
    let order = Mutex("")
  }

  @Test func noMoreWorkAtOnceThanThereArePlaces() async throws {
    let turnstile = FairSemaphore(places: 3)
    let crowd = Crowd()
    let runs = (0..<20).map { _ in
      Task(executorPreference: sharedLoop) {
        try await turnstile.pass(on: sharedLoop, until: .never) {
          crowd.count.withLock { $0 = ($0.inside + 1, max($0.most, $0.inside + 1), $0.served + 1) }
          await sharedLoop.sleep(for: .milliseconds(2))
          crowd.count.withLock { $0.inside -= 1 }
        }
      }
    }
    for run in runs { try await run.value }
    #expect(crowd.count.withLock { $0.most <= 3 && $0.served == 20 })
  }

  @Test func partyHoldsOnePlaceAndLeavesTheOthersFree() async throws {
    let turnstile = FairSemaphore(places: 2)
    let run = Task(executorPreference: sharedLoop) {
      try await turnstile.pass(for: "a", on: sharedLoop, until: .never) {
        [
          try? await turnstile.pass(for: "a", on: sharedLoop, until: .after(.milliseconds(2))) { "a" },
          try? await turnstile.pass(for: "b", on: sharedLoop, until: .now) { "b" },
        ]
      }
    }
    #expect(try await run.value == [nil, "b"])
  }

  @Test func partiesTakeTurnsHoweverManyTasksTheyHave() async throws {
    let turnstile = FairSemaphore(places: 1)
    let crowd = Crowd()
    try await Task(executorPreference: sharedLoop) {
      try await withThrowingDiscardingTaskGroup { group in
        try await turnstile.pass(on: sharedLoop, until: .never) {
          for party in "aaabbc".map(String.init) {
            group.addTask {
              try await turnstile.pass(for: party, on: sharedLoop, until: .never) {
                crowd.order.withLock { $0 += party }
              }
            }
            await sharedLoop.sleep(for: .milliseconds(2))
          }
        }
      }
    }.value
    #expect(crowd.order.withLock { $0 } == "abcaba")
  }

  @Test func neitherGivingUpNorFailingCostsAPlace() async throws {
    let turnstile = FairSemaphore(places: 1)
    let run = Task(executorPreference: sharedLoop) {
      let inner = try? await turnstile.pass(on: sharedLoop, until: .never) {
        try await turnstile.pass(on: sharedLoop, until: .after(.milliseconds(2))) { "inner" }
      }
      return try await turnstile.pass(on: sharedLoop, until: .now) { inner ?? "later" }
    }
    #expect(try await run.value == "later")
  }
}
