import Basics
import JSON
import Onboarding
import Testing

@Suite(.database) struct StepTests {
  let site: Appliance

  init() async throws { site = try await Appliance() }

  @Test func theSameContentAgainIsNoChange() async throws {
    let customer = try await site.draft()
    let before = try await customer.entries()
    try await customer.complete(.consent, .identity)
    #expect(try await customer.entries() == before)
    try await customer.declare(["profession": "Potière"])
    #expect(try await customer.entries().count == before.count + 1)
    #expect(try await customer.read(.identity)["profession"].string == "Potière")
  }

  @Test func aStepMustBeTheProductsAndRecordedToBeRead() async throws {
    let customer = try await site.draft()
    await expectRefusal(.stepNotInProduct) { try await customer.complete(.selfie) }
    await expectRefusal(.challengeNotInProduct) { try await customer.challenge() }
    await expectRefusal(.stepNotRecorded) { try await customer.read(.document) }
  }

  @Test func anotherDocumentVoidsItsPicturesAndAnotherNameDoesNot() async throws {
    let customer = try await site.draft().complete(.document)
    try await customer.declare(["given_name": "Yasmina"])
    #expect(try await customer.pendingSteps() == [])
    try await customer.declare(["document_number": "04815260"])
    #expect(try await customer.pendingSteps() == [.document])
    #expect(try await customer.entries().last?.data["reset"].strings == ["document"])
  }

  @Test func anotherSelfieVoidsTheLiveness() async throws {
    let customer = try await site.draft("COMPTE_COURANT").completeAll()
    #expect(try await customer.complete(.selfie).pendingSteps() == [.liveness])
  }

  @Test func aStepNamesOnlyFinishedUploadsOfItsOwnSession() async throws {
    let customer = try await site.draft("COMPTE_COURANT")
    let unfinished = try await customer.createUpload(length: 5000)
    let anothers = try await site.draft().upload()
    let pdf = try await customer.upload(Samples.pdf)
    await expectRefusal(.uploadUnfinished(field: "front")) {
      try await customer.record(.document, ["front": unfinished])
    }
    await expectRefusal(.uploadUnknown(field: "back")) {
      try await customer.record(.document, ["front": pdf, "back": anothers])
    }
    await expectRefusal(.uploadNotAPicture(field: "image")) {
      try await customer.record(.selfie, ["image": pdf])
    }
    #expect(try await customer.record(.document, ["front": pdf]).state(of: .document) == .completed)
  }

  @Test func aChallengeIsSpentOnceAndOnlyByItsSession() async throws {
    let customer = try await site.draft("COMPTE_COURANT")
    let other = try await site.draft("COMPTE_COURANT")
    let challenge = try await customer.challenge()
    await expectRefusal(.challengeUnusable) { try await answer(challenge, as: other) }
    try await answer(challenge, as: customer)
    await expectRefusal(.challengeUnusable) { try await answer(challenge, as: customer) }
  }

  @Test func aChallengeLastsTenMinutes() async throws {
    let customer = try await site.draft("COMPTE_COURANT")
    let timely = try await customer.challenge()
    site.bank.skip(.minutes(9))
    try await answer(timely, as: customer)
    let late = try await customer.challenge()
    site.bank.skip(.minutes(10))
    await expectRefusal(.challengeUnusable) { try await answer(late, as: customer) }
  }

  @Test func aSessionAtItsLimitOfChangesCanStillBeSubmitted() async throws {
    let site = site.reloaded { $0.policy.limits.changesPerSession = 5 }
    let customer = try await site.draft().complete(.document)
    await expectRefusal(.tooManyChanges(limit: 5)) { try await customer.declare(["profession": "Potière"]) }
    #expect(try await customer.finish().status == .inReview)
  }

  @Test func nothingThatSheDeclaresIsStoredInClear() async throws {
    let customer = try await site.newCase(declaring: ["family_name": "Introuvable", "phone": "20123456"])
    let rows: [String] = try await site.bank.column(
      """
      SELECT line FROM audit_entries
      UNION ALL SELECT encode(record || owner_digest, 'escape') FROM sessions
      UNION ALL SELECT encode(content, 'escape') FROM steps
      UNION ALL SELECT encode(digest, 'escape') FROM marks
      UNION ALL SELECT encode(bytes, 'escape') FROM evidence
      """)
    let stored = rows.joined()
    #expect(stored.contains(customer.id))
    #expect(["Introuvable", "20123456", "IHDR", customer.login].filter { stored.contains($0) } == [])
  }

  private func answer(_ challenge: String, as customer: Customer) async throws {
    try await customer.record(.liveness, ["challenge": challenge, "frames": [try await customer.upload()]])
  }
}
