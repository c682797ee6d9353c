import Basics
import JSON
import Onboarding
import Testing
import Wording

struct SessionTests {
  @Test func wholeOnboardingIsOneActForEachChange() throws {
    var customer = try Customer()
    try customer.recordEveryStep()
    #expect(try customer.submit()?.type == "session.submitted")
    #expect(try customer.submit() == nil)
    #expect(customer.session.status == .submitted && customer.session.submittedAt == .noon)
    #expect(customer.session.version == customer.acts.count)
    let named = customer.session.namedEvidence.map(\.step)
    #expect(named == [.document, .document, .selfie, .liveness, .liveness, .proofOfAddress])
  }

  @Test func actsHoldNothingPersonal() throws {
    var customer = try Customer()
    try customer.resume(["device": ["fingerprint": "fp-secret", "platform": "Amel's phone"] as JSON])
    try customer.recordEveryStep()
    try customer.submit()
    let logged = customer.acts.map(\.data).json.pretty
    let hashes = (customer.session.evidence.map(\.sha256) + customer.session.steps.map(\.contentHash))
    let secrets = ["Amel", "Saïd", "1991-07", "ZX481526", "user-1", "fp-secret", "AQID"]
    #expect((secrets + hashes.map(\.hex) + hashes.map(\.base64)).filter { logged.contains($0) } == [])
  }

  @Test func nothingPersonalIsTakenBeforeConsent() throws {
    let request: JSON = ["device": ["fingerprint": "fp"] as JSON]
    var customer = try Customer(request: request, consenting: false)
    let statuses = [
      customer.status { try $0.record(.identity, Customer.identity) }, customer.status { try $0.upload() },
      customer.status { try $0.challenge() },
    ]
    #expect(statuses == [409, 409, 409] && customer.session.device.fingerprint == nil)
    try customer.record(.consent, ["version": "v1", "accepted": true])
    try customer.resume(request)
    #expect(customer.session.device.fingerprint == "fp")
  }

  @Test func submissionNamesTheMissingSteps() throws {
    var customer = try Customer("CHIP")
    let refused = refusal { try customer.submit() }
    #expect(
      refused?.kind == .stateConflict && refused?.problems(in: .english).map(\.field) == ["identity", "nfc"])
  }

  @Test(arguments: [Session.Status.submitted, .cancelled, .expired])
  func endedSessionNeverChanges(status: Session.Status) throws {
    var customer = try Customer("BASIC")
    try customer.record(.identity, Customer.identity)
    switch status {
    case .submitted: try customer.submit()
    case .cancelled: try customer.cancel()
    default: try customer.apply { session, _ in session.expire(at: .noon + .days(7)) }
    }
    let ended = customer.session
    let statuses = [
      customer.status { try $0.record(.identity, Customer.identity.with(["pep": true])) },
      customer.status { try $0.upload() }, customer.status { try $0.submit() },
      customer.status { try $0.cancel() }, customer.status { try $0.resume(["locale": "ar"]) },
    ]
    #expect(statuses == [409, 409, status == .submitted ? nil : 409, status == .cancelled ? nil : 409, nil])
    #expect(ended.status == status && customer.session == ended && !ended.isOverdue(at: .noon + .days(99)))
  }

  @Test func draftLastsItsLifetime() throws {
    let session = try Customer().session
    #expect(
      !session.isOverdue(at: .noon + .days(7) - .milliseconds(1)) && session.isOverdue(at: .noon + .days(7)))
  }

  @Test(arguments: [("ar-TN", "ar", false), ("EN_gb", "en", false), ("de", "fr", true)])
  func localeIsMatchedOrFallsBack(asked: String, given: String, isFallback: Bool) throws {
    let session = try Customer(request: ["locale": asked]).session
    #expect(session.locale == given && session.warnings == (isFallback ? ["W_LOCALE_FALLBACK"] : []))
  }

  @Test func rootedDeviceIsRememberedOrBlocked() throws {
    let rooted: JSON = ["device": ["rooted": true] as JSON]
    var customer = try Customer(request: rooted)
    #expect(try customer.resume(["device": ["rooted": false] as JSON]) == nil)
    #expect(customer.session.warnings == ["W_DEVICE_RISK_HIGH"])
    customer.policy.rootedDevices = .block
    #expect(refusal { try Customer(request: rooted, policy: customer.policy) }?.kind == .deviceBlocked)
  }

  @Test func productMustBeOffered() {
    #expect(refusal { try Customer("OTHER") }?.problems(in: .english).map(\.field) == ["product_code"])
  }

  @Test func sessionAtItsLimitCanStillBeSubmitted() throws {
    var customer = try Customer("BASIC")
    customer.policy.limits.changesPerSession = 3
    try customer.record(.identity, Customer.identity)
    let statuses = [
      customer.status { try $0.upload() }, customer.status { try $0.resume(["locale": "en"]) },
      customer.status { try $0.record(.identity, Customer.identity) }, customer.status { try $0.submit() },
    ]
    #expect(statuses == [413, 413, nil, nil])
  }

  @Test func recordIsReadBackAfterAnyHistory() throws {
    let device: JSON = [
      "platform": "ios", "os_version": "17", "nfc": false, "rooted": true, "fingerprint": "é",
    ]
    let moves: [(inout Customer) throws -> Void] = [
      { try $0.resume(["locale": "de", "device": device]) }, { try $0.resume(["locale": "ar"]) },
      { try $0.record(.identity, Customer.identity.with(["document_type": "residence_permit"])) },
      { try $0.record(.nfc, ["skip": "unreadable"]) }, { try $0.challenge(.nfc) }, { try $0.challenge() },
      { try $0.record(.selfie, ["image": $0.upload(.heic)]) }, { try $0.recordEveryStep() },
      { try $0.submit() },
    ]
    var random = Seeded(11)
    for product in ["FULL", "CHIP"].flatMap({ repeatElement($0, count: 10) }) {
      var customer = try Customer(product)
      for _ in 0..<8 {
        let move = moves[random.number(in: moves.indices)]
        #expect([nil, 404, 409].contains(customer.status(of: move)))
        #expect(try Session(record: JSON(parsing: customer.session.record.bytes)) == customer.session)
      }
    }
  }

  /// Stored sessions outlive releases, so this text must always load.
  @Test func firstRecordFormatStillLoads() throws {
    let hash = "47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU="
    let record = """
      {"id": "ksn_1", "owner": "user-1", "status": "in_progress", "version": 4, "round": 0, "product": "P",
       "plan": ["consent", "nfc", "selfie"], "opened": 1000, "expires": 2000, "locale": "ar", "rooted": true,
       "consent": "v1", "document_type": "cin", "document_number": "04815260", "challenges": [],
       "steps": [{"name": "selfie", "sha256": "\(hash)", "version": 4, "round": 0, "uploads": ["u"]}],
       "evidence": [{"id": "u", "type": "image/png", "size": 9, "sha256": "\(hash)", "version": 3}]}
      """
    let session = try Session(record: parsed(record))
    #expect(session.product.steps.map(session.state) == [.pending, .skipped, .completed])
    #expect(session.namedEvidence.map(\.file.mediaType) == [.png] && session.device.wasRooted)
    #expect(throws: Form.Invalid.self) { try Session(record: parsed(record).with(["status": "lost"])) }
  }
}
