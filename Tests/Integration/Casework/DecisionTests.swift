import Basics
import JSON
import Onboarding
import Testing

@Suite(.database) struct DecisionTests {
  let site: Appliance

  init() async throws { site = try await Appliance() }

  @Test func aDecisionIsFinalOnlyOnceAnotherPersonConfirms() async throws {
    let customer = try await site.newCase()
    #expect(try await customer.decide("approve")["awaiting_confirmation"].bool == true)
    #expect(try await customer.status == .inReview)
    for samePerson in ["amel", "AMEL"] {
      await expectRefusal(.confirmingOwnDecision) { try await customer.confirm(by: samePerson) }
    }
    #expect(try await customer.confirm()["status"].string == "approved")
    #expect(try await customer.entries().suffix(2).map(\.actor) == ["staff:amel", "staff:sami"])
    await expectRefusal(.notInReview(status: .approved)) { try await customer.decide("reject") }
    await expectRefusal(.notInReview(status: .approved)) { try await customer.sendBack(.document) }
    await expectRefusal(.notInReview(status: .approved)) { try await customer.confirm(false) }
  }

  @Test func aSupervisorCanGiveTheCaseBack() async throws {
    let customer = try await site.newCase()
    await expectRefusal(.noDecisionPending) { try await customer.confirm() }
    try await customer.decide("approve")
    let returned = try await customer.confirm(false)
    #expect(
      returned["status"].string == "in_review" && returned["decision"].isNull && returned["decided_by"].isNull
    )
    let decisions = try await customer.settle("reject").caseView()["decisions"]
    #expect(decisions.each("decision") == ["approve", "reject"])
    #expect(decisions.array?.map { $0["confirmation"]["confirm"].bool } == [false, true])
  }

  @Test func nobodyActsOnTheirOwnApplication() async throws {
    let customer = try await site.newCase()
    await expectRefusal(.ownApplication) { try await customer.decide("approve", logins: [customer.login]) }
    try await customer.decide("approve", logins: ["user:another"])
    await expectRefusal(.ownApplication) { try await customer.confirm(logins: [customer.login]) }
  }

  @Test func ofAgentsWhoActAtOnceOneWinsAndTheOthersAreTold() async throws {
    let customer = try await site.newCase()
    let desks = [customer, customer.at(try await Appliance("second"))]
    let results = await race(Array(0..<6)) {
      try await desks[$0 % 2].decide($0 < 3 ? "approve" : "reject", by: "agent\($0)")
    }
    let winner = try #require(try await customer.session().pendingDecision)
    let told = Refusal.decisionPending(decision: winner.kind, time: winner.time)
    #expect(try results.refusals() == Array(repeating: told, count: 5))
    #expect(try await customer.entries("case.decided").count == 1)
  }

  @Test func aDecisionOnAVersionThatHasChangedIsRefused() async throws {
    let customer = try await site.newCase()
    let version = try await customer.session().version
    await expectRefusal(.caseChanged(status: .inReview, version: version)) {
      try await customer.decide("approve", seen: version - 1)
    }
    try await customer.decide("approve", seen: version)
    await expectRefusal(.caseChanged(status: .inReview, version: version + 1)) {
      try await customer.confirm(seen: version)
    }
    #expect(try await customer.confirm(seen: version + 1)["status"].string == "approved")
  }

  @Test func aBadDecisionIsNamedAndChangesNothing() async throws {
    let customer = try await site.newCase()
    let mistakes: [(decision: String, more: JSON, field: String)] = [
      ("accept", [:], "decision"),
      ("approve", ["reason": " "], "reason"),
      ("approve", ["reason": String(repeating: "x", count: 2001)], "reason"),
      ("approve", ["steps": ["document"]], "steps"),
      ("approve", ["customer_reason": "other"], "customer_reason"),
      ("reject", ["customer_reason": "Vous êtes sur une liste"], "customer_reason"),
      ("resubmit", [:], "steps"),
      ("reject", ["resaon": "x"], "resaon"),
    ]
    for mistake in mistakes {
      await expectInvalid(mistake.field) { try await customer.decide(mistake.decision, mistake.more) }
    }
    for step in [StepName.consent, .selfie] {
      await expectRefusal(.stepCannotBeRedone(step: step)) { try await customer.sendBack(step) }
    }
    await expectRefusal(.reasonAboutAbsentStep(step: .selfie)) {
      try await customer.decide("resubmit", ["steps": ["document"], "customer_reason": "selfie_unclear"])
    }
    #expect(try await customer.entries("case.decided") == [])
  }

  @Test func aDraftCannotBeDecided() async throws {
    let customer = try await site.draft()
    await expectRefusal(.noSuchCase) { try await customer.decide("approve") }
  }

  @Test func whatWasSubmittedStaysWhenItsStepIsRedone() async throws {
    let picture = Samples.png()
    let customer = try await site.draft()
    let first = try await customer.upload(picture)
    _ = try await customer.submitted(first)
    try await customer.sendBack(.identity, .document)
    await expectRefusal(.stepNotRecorded) { try await customer.read(.identity) }
    #expect(try await customer.read(.identity, orEarlier: true)["given_name"].string == "Yasmine")
    await expectRefusal(.uploadSubmitted) { try await customer.delete(first) }

    try await customer.declare(["given_name": "Yasmina"])
    let view = try await customer.finish().caseView()
    #expect(view["earlier_identities"].each("given_name") == ["Yasmine"])
    #expect(view["identity"]["given_name"].string == "Yasmina")
    try await site.sweep()
    #expect(try await customer.download(first) == picture)
  }

  @Test func aRowPutBackToBeforeItsRejectionCannotBeApproved() async throws {
    let customer = try await site.newCase()
    let putBack = try await site.bank.keepRow(of: customer)
    try await customer.settle("reject")
    try await putBack()
    try await customer.expectAlert(saying: "put back") { try await customer.decide("approve") }
  }
}
