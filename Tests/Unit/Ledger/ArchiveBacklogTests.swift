import EventLoop
import Testing

@testable import Ledger
@testable import WORMCopy

struct ArchiveBacklogTests {
  @Test func timeWithoutTheDatabaseIsNotHeldAgainstTheFolder() throws {
    let backlog = ArchiveBacklog(longestLag: .seconds(60))
    let start = Deadline.now
    backlog.didArchive(upTo: 1)
    backlog.notice(size: 2, at: start)
    for second in [50, 300] { backlog.pause(at: start + .seconds(second)) }
    try backlog.requireWithinLag(at: start + .seconds(600))

    // The fifty seconds from before still count.
    for second in [600, 605] { backlog.notice(size: 2, at: start + .seconds(second)) }
    try backlog.requireWithinLag(at: start + .seconds(609))
    #expect(throws: ArchiveFault.self) { try backlog.requireWithinLag(at: start + .seconds(610)) }
  }
}
