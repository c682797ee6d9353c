import Basics
import Compliance
import JSON
import Onboarding
import Testing

@Suite(.database) struct RetentionTests {
  let site: Appliance

  init() async throws { site = try await Appliance() }

  @Test func anAbandonedDraftFallsDueThirtyDaysAfterItEnded() async throws {
    let expired = try await site.draft()
    let cancelled = try await site.draft()
    try await cancelled.cancel()
    #expect(try await expired.retention.reason == nil)
    site.bank.skip(.days(7))
    try await site.sweep()
    for customer in [expired, cancelled] { #expect(try await customer.retention.reason == .abandoned) }

    site.bank.skip(.days(23) - .minutes(10))
    await expectRefusal(.nothingDue) { try await site.propose() }
    site.bank.skip(.minutes(10))
    #expect(try await site.propose().sessions == [cancelled.id])
    site.bank.skip(.days(7))
    #expect(try await site.propose().sessions == [cancelled.id, expired.id])
  }

  @Test func aShorterPeriodCountsForClocksThatAlreadyRun() async throws {
    let customer = try await site.draft()
    try await customer.cancel()
    await expectRefusal(.nothingDue) { try await site.propose() }
    #expect(
      try await site.reloaded { $0.policy.retention.abandoned = .zero }.propose().sessions == [customer.id])
  }

  @Test func aWithdrawalEndsTheApplicationAndIsDueAtOnce() async throws {
    let draft = try await site.draft()
    for customer in [draft, try await site.newCase()] {
      let state = try await customer.withdraw()
      #expect(state["status"].string == "cancelled" && state["reason"].string == "consent_withdrawn")
      #expect(state["due"].bool == true)
      #expect(try await customer.withdraw() == state)
      #expect(try await customer.entries("consent.withdrawn").map(\.actor) == ["core"])
    }
    await expectRefusal(.notADraft(status: .cancelled)) { try await draft.declare(["given_name": "Autre"]) }
    await expectRefusal(.noSuchSession) { try await site.newcomer().withdraw() }
  }

  @Test func aRejectionIsKeptTenYearsWhateverTheCustomerAsks() async throws {
    let customer = try await site.newCase().settle("reject")
    try await customer.withdraw()
    #expect(try await customer.retention.reason == .rejected)
    try await expectDue(customer, inYears: 10)
  }

  @Test func anOpenAccountIsNeverDueAndAClosedOneIsTenYearsLater() async throws {
    let customer = try await site.newCase().settle()
    try await customer.withdraw()
    site.bank.skip(years: 30)
    await expectRefusal(.nothingDue) { try await site.propose() }
    try await customer.endRelationship()
    try await expectDue(customer, inYears: 10)
  }

  @Test func aCaseInReviewIsNeverDue() async throws {
    let customer = try await site.newCase()
    site.bank.skip(years: 30)
    try await site.sweep()
    await expectRefusal(.nothingDue) { try await site.propose() }
    await expectRefusal(.noRelationship(status: .inReview)) { try await customer.endRelationship() }
  }

  @Test func aHitOrADecisionKeepsACancelledCaseForTenYears() async throws {
    try await site.load([Samples.listedPerson])
    let listed = try await site.newCase(declaring: Samples.listedIdentity)
    let sentBack = try await site.newCase()
    try await sentBack.sendBack(.document)
    try await sentBack.cancel()
    site.bank.skip(.seconds(1))
    try await listed.withdraw()
    site.bank.skip(years: 9)
    await expectRefusal(.nothingDue) { try await site.propose() }
    site.bank.skip(.days(367))
    #expect(try await site.propose().sessions == [sentBack.id, listed.id])
    #expect(try await listed.retention.reason == .closedAfterReview)
  }

  @Test func anEndIsDatedBetweenTheApprovalAndTodayAndCanBeCorrected() async throws {
    let customer = try await site.newCase().settle()
    let approval = try #require(try await customer.session().decisions.last?.confirmation?.time)
    func day(_ count: Int) -> CalendarDate { CalendarDate(inUTC: approval + .days(count)) }
    site.bank.skip(.days(100))
    await expectRefusal(.endInFuture) { try await customer.endRelationship(on: day(103)) }
    await expectRefusal(.endBeforeApproval(approval: day(0))) {
      try await customer.endRelationship(on: day(-1))
    }
    for date in [day(50), day(50), nil, day(20)] { try await customer.endRelationship(on: date) }
    #expect(try await customer.entries("relationship.ended").count == 2)
    #expect(try await customer.retention.since == day(21).startInUTC)
  }

  private func expectDue(_ customer: Customer, inYears years: Int) async throws {
    site.bank.skip(years: years)
    site.bank.skip(.days(-2))
    await expectRefusal(.nothingDue) { try await site.propose() }
    site.bank.skip(.days(4))
    try await site.approve(site.propose())
    #expect(try await customer.status == .erased)
  }
}
