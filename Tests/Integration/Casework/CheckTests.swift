import Basics
import Casework
import Checks
import JSON
import Onboarding
import Testing

@Suite(.database) struct CheckTests {
  let site: Appliance

  init() async throws { site = try await Appliance() }

  @Test func theLogHoldsAPolicyOnceAndBeforeTheChecksThatNameIt() async throws {
    for _ in 0..<2 { try await site.newCase() }
    try await site.reloaded { $0.checks.productPoints["EPARGNE"] = 5 }.newCase()
    let entries = try await site.bank.entries().filter { !$0.data["policy"].isNull }
    let versions = entries.map { $0.data["policy"].string }
    #expect(
      entries.map(\.type) == [
        "policy.adopted", "checks.completed", "checks.completed", "policy.adopted", "checks.completed",
      ])
    #expect(Set(versions[..<3]).count == 1 && Set(versions[3...]).count == 1 && versions[0] != versions[3])
  }

  @Test func theSameDocumentUnderAnotherCustomerFailsUntilThatCaseIsClosed() async throws {
    let first = try await site.newCase()
    let own = try await site.newCase(login: first.login, declaring: first.identity)
    #expect(try await own.outcome(.duplicate) == "pass unique")
    let second = try await site.newCase(declaring: first.identity)
    #expect(try await second.outcome(.duplicate) == "fail same_document")
    #expect(try await Set(second.finding(.duplicate).details["cases"].each("case")) == [first.id, own.id])
    for customer in [first, own, second] { try await customer.settle("reject") }
    #expect(try await site.newCase(declaring: first.identity).outcome(.duplicate) == "review same_document")
  }

  @Test func aPhoneOrAPictureIsFoundAgainAndADraftIsNot() async throws {
    let picture = Samples.png()
    _ = try await site.draft(declaring: ["phone": "98 765 432"])
    let first = try await site.draft(declaring: ["phone": "20 123 456"])
    try await first.record(.document, ["front": first.upload(picture)])
    try await first.finish()
    #expect(try await site.newCase(declaring: ["phone": "98 765 432"]).outcome(.duplicate) == "pass unique")
    #expect(
      try await site.newCase(declaring: ["phone": "0021620123456"]).outcome(.duplicate) == "review same_phone"
    )
    let third = try await site.draft("COMPTE_COURANT")
    try await third.record(.selfie, ["image": third.upload(picture)])
    #expect(try await third.finish().outcome(.duplicate) == "fail same_picture")
  }

  @Test func neitherAnotherTypeOfDocumentNorAForgedTwinPassesForUnique() async throws {
    let first = try await site.newCase()
    let permit = try await site.newCase(
      declaring: first.identity.replacing(["document_type": "residence_permit"]))
    #expect(try await permit.outcome(.duplicate) == "review same_document")
    try await site.bank.tamper("UPDATE sessions SET mac = sha256(mac)")
    #expect(try await site.newCase(declaring: first.identity).outcome(.duplicate) == "review unreadable")
    #expect(try await !first.alerts().isEmpty)
  }

  @Test func ofTwinsSubmittedAtOnceOnTwoAppliancesAtLeastOneIsFlagged() async throws {
    let first = try await site.draft().completeAll()
    let second = try await Appliance("second").draft(declaring: first.identity).completeAll()
    let outcomes = try await race([first, second]) { try await $0.finish().outcome(.duplicate) }.values()
    #expect(outcomes.contains("fail same_document"))
  }

  @Test(arguments: ["user_attempts", "device_attempts"])
  func tooManyAttemptsInADayGoToReview(code: String) async throws {
    func attempt() async throws -> Customer {
      let customer = try await site.draft("EPARGNE", login: code == "user_attempts" ? "user:eager" : nil)
      if code == "device_attempts" { try await customer.open(["device": ["fingerprint": "shared"] as JSON]) }
      return customer
    }
    for _ in 0..<2 { _ = try await attempt() }
    #expect(try await attempt().finish().outcome(.velocity) == "pass usual")
    #expect(try await attempt().finish().outcome(.velocity) == "review \(code)")
    site.bank.skip(.days(1) + .minutes(1))
    #expect(try await attempt().finish().outcome(.velocity) == "pass usual")
  }

  @Test func theBanksVerdictCountsAndThePhoneOnlyAddsDoubt() async throws {
    let verdicts: [(context: JSON, isRooted: Bool, outcome: String)] = [
      (["device_risk": "LOW", "attestation": "pass"], false, "pass trusted"),
      (["channel": "mobile-app"], false, "not_run no_verdict"),
      (["device_risk": "low"], true, "review rooted"),
      (["device_risk": "high"], false, "fail device_risk"),
      (["device_risk": "low", "attestation": "fail"], true, "fail attestation"),
      (["ip_risk": "medium"], false, "review ip_risk"),
      (["device_risk": 0.1], false, "review device_risk"),
    ]
    for verdict in verdicts {
      var customer = site.newcomer("EPARGNE")
      customer.riskContext = verdict.context
      try await customer.begin(["device": ["rooted": verdict.isRooted] as JSON])
      #expect(try await customer.finish().outcome(.device) == verdict.outcome)
    }
  }

  @Test func aBadVerdictOutlivesALaterToken() async throws {
    var customer = site.newcomer()
    customer.riskContext = ["attestation": "fail"]
    try await customer.begin()
    customer.riskContext = ["attestation": "pass"]
    #expect(try await customer.finish().outcome(.device) == "fail attestation")
  }

  @Test func checksThatWereCutShortAreMadeOnceByOtherAppliances() async throws {
    let customers = try await race([0, 1, 2]) { _ in try await site.draft().completeAll() }.values()
    // The checks read this table, and a submission does not.
    try await site.bank.tamper("REVOKE SELECT ON steps FROM vitakyc")
    for customer in customers {
      try await customer.submit()
      #expect(await thrown { try await customer.awaitChecks() } != nil)
    }
    await expectRefusal(.checksRunning) { try await customers[0].decide("approve") }
    try await site.bank.tamper("GRANT SELECT ON steps TO vitakyc")
    #expect(try await site.bank.entries("checks.completed") == [])

    site.bank.skip(.seconds(1))
    try await race([Appliance("second"), Appliance("third")]) { try await $0.checker.sweep() }.values()
    let checked = try await site.bank.entries("checks.completed").compactMap(\.session)
    #expect(checked.sorted() == customers.map(\.id).sorted())
  }

  @Test func onlyACleanAndScreenedCaseOfAChosenProductIsApprovedAutomatically() async throws {
    let site = site.reloaded { $0.checks.automaticProducts = ["EPARGNE"] }
    #expect(try await site.newCase("EPARGNE").status == .inReview)
    try await site.load([Samples.listedPerson])
    #expect(try await site.newCase("EPARGNE", declaring: Samples.listedIdentity).status == .inReview)
    #expect(try await site.newCase().status == .inReview)
    let clean = try await site.newCase("EPARGNE")
    let decisions = try await site.bank.entries("case.decided")
    #expect(try await clean.status == .approved)
    #expect(decisions.map(\.session) == [clean.id] && decisions.map(\.actor) == ["system"])
  }
}
