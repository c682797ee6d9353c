import AuditLog
import Basics
import JSON
import Onboarding
import Testing

@Suite(.database) struct EndingTests {
  let site: Appliance

  init() async throws { site = try await Appliance() }

  @Test func submissionNeedsEveryStepAndHappensOnce() async throws {
    let customer = try await site.draft("COMPTE_COURANT").complete(.document, .selfie)
    await expectRefusal(.stepsMissing(steps: [.liveness])) { try await customer.submit() }
    #expect(try await customer.complete(.liveness).submit() == "submitted")
    try await customer.awaitChecks()
    #expect(try await customer.submit() == "in_review")
    #expect(try await customer.entries("session.submitted").count == 1)
    await expectRefusal(.notADraft(status: .inReview)) { try await customer.cancel() }
  }

  @Test func cancellingHappensOnce() async throws {
    let customer = try await site.draft()
    for _ in 0..<2 { #expect(try await customer.cancel() == "cancelled") }
    #expect(try await customer.entries("session.cancelled").count == 1)
    await expectRefusal(.notADraft(status: .cancelled)) { try await customer.submit() }
  }

  @Test(arguments: [Session.Status.inReview, .cancelled, .expired])
  func aSessionThatHasEndedTakesNoChange(status: Session.Status) async throws {
    let customer = try await site.draft("COMPTE_COURANT")
    let unfinished = try await customer.createUpload(length: 5000)
    switch status {
    case .inReview: try await customer.finish()
    case .cancelled: try await customer.cancel()
    default: site.bank.skip(.days(7))
    }
    #expect(try await customer.open(["locale": "en"]).session.status == status)
    let before = try await customer.entries()
    let closed = Refusal.notADraft(status: status)
    await expectRefusal(closed) { try await customer.declare(["given_name": "Autre"]) }
    await expectRefusal(closed) { try await customer.challenge() }
    await expectRefusal(closed) { try await customer.createUpload(length: 100) }
    await expectRefusal(closed) { try await customer.append(Samples.png(), to: unfinished, at: 0) }
    await expectRefusal(closed) { try await customer.read(.identity) }
    #expect(try await customer.entries() == before)
  }

  @Test func theSweepExpiresADraftAfterAWeekAndNeverACase() async throws {
    let draft = try await site.draft()
    let submitted = try await site.newCase()
    site.bank.skip(.days(7) - .minutes(10))
    try await site.sweep()
    #expect(try await site.bank.entries("session.expired") == [])

    site.bank.skip(.minutes(10))
    for _ in 0..<2 { try await site.sweep() }
    let expiries = try await site.bank.entries("session.expired")
    #expect(expiries.map(\.session) == [draft.id] && expiries.map(\.actor) == ["system"])
    #expect(try await submitted.status == .inReview)
  }

  @Test func anOverdueDraftTakesNoChangeWhileTheSweepIsBehind() async throws {
    let customer = try await site.draft().completeAll()
    site.bank.skip(.days(7))
    await expectRefusal(.notADraft(status: .expired)) { try await customer.submit() }
    #expect(try await customer.entries().last?.type == "session.expired")
  }

  @Test func aCaseThatIsSentBackHasAWeekFromThen() async throws {
    let customer = try await site.newCase()
    site.bank.skip(.days(20))
    try await customer.sendBack(.document)
    site.bank.skip(.days(6))
    #expect(try await customer.status == .needsResubmission)
    site.bank.skip(.days(1))
    #expect(try await customer.status == .expired)
    #expect(try await customer.retention.reason == .closedAfterReview)
  }

  @Test func theSweepGoesPastAPageAndAForgedRow() async throws {
    let forged = try await site.draft()
    try await race((0..<101).map { _ in site.newcomer() }) { try await $0.open().isNew }.values()
    try await site.bank.tamper("UPDATE sessions SET product_code = 'EPARGNE' WHERE id = \(forged.id)")
    site.bank.skip(.days(7))
    try await site.sweep()
    #expect(try await site.bank.entries("session.expired").count == 101)
    #expect(try await forged.alerts().count == 1)
  }

  @Test func aReceiptIsOfTheLatestSubmissionAndVerifiesWithThePublicKey() async throws {
    let customer = try await site.draft()
    await expectRefusal(.notSubmittedYet) { try await customer.receipt() }
    try await customer.finish().sendBack(.document)
    let entry = try await customer.finish().receipt().verify(trusting: site.bank.auditKey)
    let submissions = try await customer.entries("session.submitted")
    #expect(submissions.count == 2 && submissions.last?.index == entry.index)
  }
}
