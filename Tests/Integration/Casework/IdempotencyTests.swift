import Basics
import JSON
import Onboarding
import Testing

@Suite(.database) struct IdempotencyTests {
  let site: Appliance

  init() async throws { site = try await Appliance() }

  @Test func aKeyGivesTheFirstReplyAgainAndChangesNothing() async throws {
    let customer = try await site.draft("COMPTE_COURANT")
    let first = try await customer.challenge(key: customer.key("k"))
    let before = try await customer.entries()
    #expect(try await customer.challenge(key: customer.key("k")) == first)
    await expectRefusal(.idempotencyKeyReused) {
      try await customer.challenge(.nfc, key: customer.key("k", for: "nfc"))
    }
    #expect(try await customer.entries() == before)
    #expect(try await customer.challenge() != first)
  }

  @Test func aRefusalDoesNotSpendTheKey() async throws {
    let customer = try await site.draft()
    await expectRefusal(.stepsMissing(steps: [.document])) {
      try await customer.submit(key: customer.key("k"))
    }
    #expect(try await customer.completeAll().submit(key: customer.key("k")) == "submitted")
    try await customer.awaitChecks()
  }

  @Test func aLateRepeatOfASubmissionDoesNotSubmitACaseThatWasSentBack() async throws {
    let customer = try await site.draft().completeAll()
    try await customer.submit(key: customer.key("k"))
    try await customer.awaitChecks()
    try await customer.sendBack(.document)
    #expect(try await customer.completeAll().submit(key: customer.key("k")) == "submitted")
    #expect(try await customer.status == .needsResubmission)
  }

  @Test func aKeyIsKeptForADayAndForEveryAppliance() async throws {
    let customer = try await site.draft("COMPTE_COURANT")
    let first = try await customer.challenge(key: customer.key("k"))
    site.bank.skip(.days(1) - .minutes(10))
    try await site.sweep()
    #expect(try await customer.at(Appliance("second")).challenge(key: customer.key("k")) == first)
    site.bank.skip(.minutes(11))
    try await site.sweep()
    #expect(try await customer.challenge(key: customer.key("k")) != first)
  }

  @Test func aKeyCreatesOneUploadEvenOnceTheDraftHasEnded() async throws {
    let customer = try await site.draft()
    let first = try await customer.createUpload(length: 5000, key: customer.key("k"))
    try await customer.cancel()
    #expect(try await customer.createUpload(length: 5000, key: customer.key("k")) == first)
    #expect(try await site.bank.count("uploads") == 1)
  }

  @Test func anEventCountsOnceAndASessionTakesOnlySoMany() async throws {
    let customer = try await site.reloaded { $0.policy.limits.eventsPerSession = 3 }.draft()
    let events = (0..<4).map { _ in Samples.event("session.started") }
    try await customer.send([events[0], events[0], events[1]])
    await expectRefusal(.tooManyEventsInSession(limit: 3)) { try await customer.send(events) }
    #expect(try await site.bank.count("events") == 2)
    for _ in 0..<2 { try await customer.send([events[1], events[2]]) }
    #expect(try await site.bank.count("events") == 3)
  }

  @Test func aKeptReplyThatWasAlteredIsNotGiven() async throws {
    let customer = try await site.draft("COMPTE_COURANT")
    try await customer.challenge(key: customer.key("k"))
    try await site.bank.tamper("UPDATE replies SET reply = reply || 'x'")
    try await customer.expectAlert { try await customer.challenge(key: customer.key("k")) }
  }
}
