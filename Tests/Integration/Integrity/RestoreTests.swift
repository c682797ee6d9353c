import AuditLog
import Basics
import Integrity
import JSON
import Onboarding
import Testing

@Suite(.database) struct RestoreTests {
  let site: Appliance

  init() async throws { site = try await Appliance() }

  @Test(arguments: [true, false]) func theLogComesBackWithItsHoldsAndErasures(isRunning: Bool) async throws {
    let untouched = try await site.newCase()
    let held = try await site.newCase()
    let released = try await site.newCase()
    let erased = try await site.newCase()
    let erasedFile = try await erased.front
    let draft = try await site.newcomer().begin()
    try await released.hold()
    let rollBack = try await site.bank.backUp()
    let backedUp = try await site.bank.entries()
    try await held.hold()
    try await released.release()
    try await erased.erase()
    try await draft.finish()
    let lost = try await site.newCase()
    let receipt = try await lost.receipt()
    let genuine = try await site.bank.entries()
    try await isRunning ? site.archive() : site.stop()
    try await rollBack()

    let foreseen = try await site.restore(isDryRun: true)
    #expect(try await site.bank.entries() == backedUp)
    let behind = [held, released, erased, draft].map(\.id).sorted()
    for report in [foreseen, try await site.restore()] {
      #expect(report.databaseHead?.size == backedUp.count && report.restoredHead.size == genuine.count)
      #expect(report.entriesPutBack == genuine.count - backedUp.count && report.linesDisplaced == 0)
      #expect(
        report.behind == behind && report.lost == [lost.id] && report.forged == [] && report.lostLists.isEmpty
      )
    }
    let log = try await site.bank.entries()
    let logged = try #require(log.last)
    #expect(logged.type == "audit.restored" && logged.data["cases"].strings == behind + [lost.id])
    #expect(
      ["database_head", "restored_head"].map { logged.data[$0]["size"].integer } == [
        backedUp.count, genuine.count,
      ])
    #expect(try await lost.entries("session.lost").count == 1)
    #expect(log.starts(with: genuine))
    #expect(try log[receipt.verify(trusting: site.bank.auditKey).index].line == receipt.line.text)
    #expect(try await !site.restore().changedAnything)

    let site = isRunning ? site : try await Appliance()
    try await site.expectInService()
    #expect(try await site.heldIDs() == [held.id])
    #expect(try await erased.at(site).caseView()["identity"].isNull)
    try await site.sweep()
    #expect(try await erased.storedRows(uploads: [erasedFile]) == 0)
    #expect(try await !untouched.at(site).caseView()["identity"].isNull)
    await expectRefusal(.noSuchCase) { try await lost.at(site).caseView() }
    for customer in [try await draft.at(site).finish(), try await lost.at(site).begin().finish()] {
      #expect(try await customer.receipt().verify(trusting: site.bank.auditKey).index > genuine.count)
    }
    try await site.expectCleanAudit()
  }

  @Test func anEditedEntryIsRepairedAndTheForgeryKept() async throws {
    let customer = try await site.newCase()
    let kept = try await customer.receipt()
    try await site.bank.tamper("UPDATE audit_entries SET line = 'forged' WHERE index = 4")
    let report = try await site.restore()
    #expect(report.entriesPutBack == 1 && report.behind == [])
    #expect(try await site.bank.column("SELECT line FROM audit_displaced") == ["forged"])
    #expect(try await customer.receipt().line == kept.line)
    try await site.expectInService()
  }

  @Test func anErasedCaseThatWasPutBackIsErasedAgain() async throws {
    let customer = try await site.newCase()
    let putBack = try await site.bank.keepRow(of: customer)
    try await customer.erase()
    try await putBack()
    await expectTampering { try await customer.caseView() }
    try await site.archive()
    #expect(try await site.restore().behind == [customer.id])
    try await site.logStatus.requireReady()
    #expect(try await customer.caseView()["identity"].isNull)
  }

  @Test(arguments: [Session.Status.approved, .rejected])
  func aDecisionThatTheBackupLacksStands(status: Session.Status) async throws {
    let customer = try await site.newCase()
    let rollBack = try await site.bank.backUp()
    try await customer.settle(status == .approved ? "approve" : "reject")
    try await recover(after: rollBack)
    #expect(try await customer.status == status)
    await expectRefusal(.notInReview(status: status)) { try await customer.decide("approve") }
  }

  @Test func aHitThatTheBackupLacksIsFoundAgainByTheRecheck() async throws {
    try await site.load([Samples.listedPerson], named: "kept")
    _ = try await site.lists.remove("kept", by: .amel)
    let customer = try await site.newCase(declaring: Samples.listedIdentity).settle()
    let rollBack = try await site.bank.backUp()
    try await site.screen(against: [Samples.listedPerson])
    try await recover(after: rollBack)
    try await site.recheck()
    #expect(try await customer.finding(.sanctions).result == .fail)
    #expect(try await site.listed { $0.needsAttention = true } == [customer.id])
  }

  @Test func theCoreSystemsCursorOutlivesARestoreAndItHearsOfALostCase() async throws {
    let rollBack = try await site.bank.backUp()
    let lost = try await site.newCase()
    var feed = FeedReader(cursor: try await site.wholeFeed().cursor)
    try await recover(after: rollBack)
    try await feed.catchUp(site)
    #expect(feed.items.map(\.type) == ["session.lost"] && feed.items.map(\.session) == [lost.id])
  }

  @Test func theLongestWORMCopyOfTwoAppliancesIsUsed() async throws {
    let second = try await Appliance("second")
    try await site.newCase()
    let rollBack = try await site.bank.backUp()
    try await site.stop()
    let lost = try await second.newCase()
    try await second.stop()
    let genuine = try await site.bank.entries()
    try await rollBack()

    #expect(try await site.restore(isDryRun: true).entriesPutBack == 0)
    #expect(try await site.restore(also: [second]).lost == [lost.id])
    #expect(try await site.bank.entries().starts(with: genuine))
    #expect(try await site.bank.count("audit_displaced") == 0)
    for name in ["first", "second"] { try await Appliance(name).expectInService() }
  }

  @Test func aListThatTheBackupLacksIsNamedAndTheOlderOneDoesNotReturn() async throws {
    try await site.load([Samples.stranger])
    let rollBack = try await site.bank.backUp()
    let latest = try await site.load([Samples.stranger, Samples.listedPerson])
    #expect(try await recover(after: rollBack).lostLists.map(\.version) == [latest.version])
    await expectTampering { _ = try await site.storage.lists.inForce() }
    try await site.load([Samples.stranger, Samples.listedPerson])
    try await site.expectInService()
  }

  @discardableResult
  private func recover(after rollBack: Bank.Undo) async throws -> Restorer.Report {
    try await site.archive()
    try await rollBack()
    let report = try await site.restore()
    try await site.archive()
    return report
  }
}
