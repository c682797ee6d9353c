import AuditLog
import Basics
import Casework
import EventLoop
import JSON
import Onboarding
import Testing

@Suite(.database) struct FeedTests {
  let site: Appliance

  init() async throws { site = try await Appliance() }

  @Test func eachChangeOfStatusComesOnceAcrossARestart() async throws {
    var feed = FeedReader()
    let approved = try await site.newCase().settle()
    try await feed.catchUp(site)
    let rejected = try await site.newCase().settle("reject")
    let redone = try await site.newCase()
    try await redone.sendBack(.document)
    try await site.stop()
    let restarted = try await Appliance()
    try await redone.at(restarted).finish().settle()
    try await feed.catchUp(restarted, limit: 2)

    #expect(feed.statuses(of: approved) == ["submitted", "in_review", "approved"])
    #expect(feed.statuses(of: rejected) == ["submitted", "in_review", "rejected"])
    #expect(
      feed.statuses(of: redone) == [
        "submitted", "in_review", "needs_resubmission", "submitted", "in_review", "approved",
      ])
    #expect(try await restarted.wholeFeed().items == feed.items)
    try await restarted.expectCleanAudit()
  }

  @Test func twoAppliancesGiveOneFeedWithNoGap() async throws {
    let sites = [site, try await Appliance("second")]
    var feed = FeedReader()
    async let work = race(Array(0..<8)) { try await sites[$0 % 2].newCase().settle() }
    for turn in 0..<16 { try await feed.poll(sites[turn % 2], limit: 3) }
    let customers = try await work.values()
    let cancelled = try await site.draft()
    try await cancelled.cancel()
    try await feed.catchUp(sites[1], limit: 3)

    for customer in customers {
      #expect(feed.statuses(of: customer) == ["submitted", "in_review", "approved"])
    }
    #expect(feed.statuses(of: cancelled) == ["cancelled"])
    let indexes = feed.items.map(\.index)
    let log = try await site.bank.entries()
    #expect(indexes == Set(indexes).sorted())
    #expect(feed.items.allSatisfy { $0.type == log[$0.index].type && $0.session == log[$0.index].session })
  }

  @Test func anExpiryAndAnErasureAreInItAndAHoldIsNot() async throws {
    let customer = try await site.draft()
    try await customer.hold()
    try await customer.release()
    site.bank.skip(.days(7))
    try await site.sweep()
    try await customer.erase()
    #expect(try await site.wholeFeed().statuses(of: customer) == ["expired", "erased"])
  }

  @Test func aCursorFromAnotherHistoryIsRefused() async throws {
    try await site.newCase()
    let end = try await site.wholeFeed().cursor
    let root = String(repeating: "0", count: 24)
    for size in [end.size - 1, end.size + 5] {
      var reader = FeedReader(cursor: try #require(FeedCursor("\(size).\(root)")))
      await expectRefusal(.cursorFromOtherHistory) { try await reader.poll(site) }
    }
  }

  @Test func theAdministratorCanNeitherHideAnItemNorAlterOne() async throws {
    let customer = try await site.newCase().settle("reject")
    let genuine = try await site.wholeFeed().items
    try await site.bank.tamper(
      "UPDATE audit_entries SET type = NULL, session = NULL WHERE session = \(customer.id)")
    #expect(try await site.wholeFeed().items == genuine)
    try await site.bank.tamper(
      "UPDATE audit_entries SET line = replace(line, '\"rejected\"', '\"approved\"')")
    await expectTampering { try await site.wholeFeed() }
  }

  @Test func nothingIsGivenBeforeItIsInTheWORMCopy() async throws {
    try await site.newCase()
    #expect(site.storage.archiver.checkpoint == nil)
    let cursor = try await site.wholeFeed().cursor
    #expect(site.storage.archiver.checkpoint?.tree.size == cursor.size)
  }
}
