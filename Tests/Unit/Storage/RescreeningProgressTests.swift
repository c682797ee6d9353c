import Basics
import Records
import Testing

struct RescreeningProgressTests {
  private let keys = MemoryLog.keys

  /// The progress as the next page finds it, under these lists.
  private func reloaded(_ progress: RescreeningProgress, lists: Int) -> RescreeningProgress {
    RescreeningProgress(progress.encrypted(keys), for: lists, keys: keys)
  }

  @Test func aFirstPassEndsAtTheLastCase() {
    var progress = RescreeningProgress(nil, for: 1, keys: keys)
    progress.advance(to: "m")
    progress.hits = 2
    progress = reloaded(progress, lists: 1)
    #expect(progress.lastCase == "m" && progress.hits == 2 && !progress.isDone)
    progress.advance(to: nil)
    #expect(reloaded(progress, lists: 1).isDone)
  }

  @Test func newListsGoOnFromThereAndComeRoundToTheCasesBefore() {
    var progress = RescreeningProgress(nil, for: 1, keys: keys)
    progress.advance(to: "m")
    progress.hits = 2
    progress = reloaded(progress, lists: 2)
    #expect(progress.lastCase == "m" && progress.limit == nil && progress.hits == 0)
    progress.advance(to: nil)
    progress = reloaded(progress, lists: 2)
    #expect(progress.lastCase == "" && progress.limit == "m" && !progress.isDone)
    progress.advance(to: nil)
    #expect(progress.isDone)
  }

  @Test func alteredProgressStartsThePassAgain() {
    var progress = RescreeningProgress(nil, for: 1, keys: keys)
    progress.advance(to: nil)
    var random = Seeded(3)
    #expect(!RescreeningProgress(random.altering(progress.encrypted(keys)), for: 1, keys: keys).isDone)
  }

  @Test(arguments: [(200, true), (201, false)])
  func moreUnreadableCasesThanAreRememberedCallForAnotherPass(count: Int, staysDone: Bool) {
    var progress = RescreeningProgress(nil, for: 1, keys: keys)
    for number in 0..<count { progress.owe("case \(number)") }
    progress.advance(to: nil)
    #expect(progress.owed.count == 200)
    progress.restartIfAnyWasDropped()
    #expect(progress.isDone == staysDone)
  }
}
