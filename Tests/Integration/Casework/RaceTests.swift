import Basics
import JSON
import Onboarding
import Testing

/// One customer, on eight phones that reach two appliances of one database.
@Suite(.database) struct RaceTests {
  let phones: [Customer]
  var customer: Customer { phones[0] }

  init() async throws {
    let sites = [try await Appliance(), try await Appliance("second")]
    let customer = sites[0].newcomer("COMPTE_COURANT")
    phones = (0..<8).map { customer.at(sites[$0 % 2]) }
  }

  @Test func repeatsEachHappenOnce() async throws {
    #expect(try await race(phones) { try await $0.open().isNew }.values().count { $0 } == 1)
    try await race(phones) { try await $0.complete(.consent) }.values()
    let uploads = try await race(phones) { try await $0.createUpload(length: 5000, key: $0.key("upload")) }
      .values()
    let challenges = try await race(phones) { try await $0.challenge(key: $0.key("challenge")) }.values()
    #expect(Set(uploads).count == 1 && Set(challenges).count == 1)
    try await customer.complete(.identity, .document, .nfc, .selfie, .liveness)
    try await race(phones) { try await $0.finish() }.values()

    let types = try await customer.entries().map(\.type)
    let counts = ["session.opened", "step.recorded", "session.submitted", "checks.completed"].map { type in
      types.count { $0 == type }
    }
    #expect(counts == [1, 6, 1, 1])
  }

  @Test func changesAreAllKeptInOneChain() async throws {
    try await customer.begin()
    let uploads = try await race(phones) { try await $0.upload() }.values()
    try await race(Array(phones.indices)) { try await phones[$0].declare(["address": "Rue \($0)"]) }.values()
    for upload in uploads { #expect(try await customer.offset(of: upload) > 0) }
    #expect(try await customer.entries("upload.completed").count == 8)
    #expect(try await customer.entries("step.recorded").count == 9)
    let changes = try await customer.entries()
    #expect(changes.dropFirst().map { $0.json["prev"].integer } == changes.dropLast().map(\.index))
    for phone in phones.prefix(2) { try await phone.site.expectCleanAudit() }
  }

  @Test func oneOfThoseWhoRaceForAChallengeGetsIt() async throws {
    let challenge = try await customer.begin().challenge()
    let frames = try await race(phones) { try await $0.upload() }.values()
    let results = await race(Array(phones.indices)) {
      try await phones[$0].record(.liveness, ["challenge": challenge, "frames": [frames[$0]]])
    }
    #expect(try results.refusals() == Array(repeating: .challengeUnusable, count: 7))
  }

  @Test func submitAndCancelDoNotBothWin() async throws {
    try await customer.begin().completeAll()
    let results = await race([0, 1]) { try await $0 == 0 ? phones[0].submit() : phones[1].cancel() }
    #expect(try results.refusals().map(\.kind) == [.stateConflict])
    try await customer.awaitChecks()
  }

  @Test func anUploadIsNotBothNamedAndDeleted() async throws {
    let upload = try await customer.begin().upload()
    let results = await race([0, 1]) {
      if $0 == 0 {
        try await phones[0].record(.selfie, ["image": upload])
      } else {
        try await phones[1].delete(upload)
      }
    }
    let isNamed = try await customer.session().step(.selfie) != nil
    #expect(
      try results.refusals() == [isNamed ? .uploadInUse(step: .selfie) : .uploadUnknown(field: "image")])
  }

  @Test func racingWritesLeaveAnUploadThatCanBeFinished() async throws {
    let picture = Samples.png(size: 900_000)
    let upload = try await customer.begin().createUpload(length: picture.count)
    // Each fences those before it, so it may be that none gets to the end.
    let refusals = try await race(phones) { try await $0.append(picture, to: upload, at: 0) }.refusals()
    #expect(refusals.allSatisfy { $0.kind == .stateConflict })
    let offset = try await customer.offset(of: upload)
    try await customer.append(picture[offset...], to: upload, at: offset)
    #expect(try await customer.entries("upload.completed").count == 1)
    #expect(try await customer.submitted(upload) == picture)
  }

  @Test func neitherApplianceServesWhatTheOtherHasChangedSince() async throws {
    try await customer.begin()
    for (turn, phone) in phones.enumerated() {
      try await phone.declare(["address": "Rue \(turn)"])
      #expect(try await phones[(turn + 1) % 2].read(.identity)["address"].string == "Rue \(turn)")
    }
    try await phones[0].cancel()
    await expectRefusal(.notADraft(status: .cancelled)) { try await phones[1].complete(.identity) }
  }

  @Test func twoSweepsExpireADraftOnce() async throws {
    try await customer.begin()
    customer.site.bank.skip(.days(7))
    try await race(phones) { try await $0.site.sweep() }.values()
    #expect(try await customer.entries("session.expired").count == 1)
  }
}
