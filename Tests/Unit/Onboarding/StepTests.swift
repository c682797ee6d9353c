import Basics
import Crypto
import JSON
import Onboarding
import Testing
import Wording

struct StepTests {
  @Test func consentVouchesForTheTextShown() throws {
    var customer = try Customer(request: ["locale": "ar"], consenting: false)
    let body: JSON = ["version": "v1", "accepted": true]
    let hash = Digest.sha256("أوافق".bytes).hex
    let wrong = [
      body.with(["version": "v0"]), body.with(["accepted": false]),
      body.with(["text_sha256": Digest.sha256("I agree".bytes).hex]),
    ]
    let fields = wrong.map { body in
      refusal { try customer.record(.consent, body) }?.problems(in: .english).first?.field
    }
    #expect(fields == ["version", "accepted", "text_sha256"])
    #expect(try customer.record(.consent, body)?.data["text_sha256"].string == hash)
    #expect(try customer.record(.consent, body) == nil)
  }

  @Test func anotherSpellingIsARepeat() throws {
    var customer = try Customer()
    try customer.record(.identity, Customer.identity)
    let retyped = Customer.identity.with([
      "family_name": " Ben  Sai\u{308}d", "nationality": "tn", "document_number": "zx 481526", "email": "",
    ])
    #expect(try customer.record(.identity, retyped) == nil)
  }

  @Test(arguments: [
    ("given_name", " "), ("birth_date", "04/07/1991"), ("birth_date", "1991-02-29"),
    ("birth_date", "1899-12-31"),
    ("birth_date", "2008-03-16"), ("nationality", "TUN"), ("nationality", "ZZ"), ("document_type", "licence"),
    ("document_number", "Z!"), ("phone", "12"), ("email", "amel@example"), ("pep", "maybe"),
    ("famly_name", "Amel"),
  ])
  func badIdentityFieldIsNamedAndNotQuoted(field: String, value: String) throws {
    var customer = try Customer()
    var body = Customer.identity
    body[field] = value.json
    let refused = try #require(refusal { try customer.record(.identity, body) })
    #expect(refused.kind == .invalid && refused.problems(in: .english).map(\.field) == [field])
    #expect(value == " " || !refused.detail(in: .english).contains(value))
  }

  @Test func customerIsOfAgeOnTheBirthday() throws {
    var customer = try Customer()
    #expect(try customer.record(.identity, Customer.identity.with(["birth_date": "2008-03-15"])) != nil)
  }

  @Test func changesResetWhatDependedOnThem() throws {
    var customer = try Customer()
    try customer.recordEveryStep()
    try customer.record(.identity, Customer.identity.with(["profession": "nurse"]))
    #expect(customer.pending == [])
    let act = try customer.record(.identity, Customer.identity.with(["document_number": "ZX000001"]))
    #expect(customer.pending == [.document, .nfc] && act?.data["reset"].strings == ["document", "nfc"])
    try customer.record(.selfie, ["image": customer.upload()])
    #expect(customer.pending == [.document, .nfc, .liveness])
  }

  @Test(arguments: ["FULL", "CHIP"]) func chipIsSkippedUnlessRequired(product: String) throws {
    var customers = try [
      Customer(product, request: ["device": ["nfc": false] as JSON]), Customer(product), Customer(product),
    ]
    try customers[1].record(
      .identity, Customer.identity.with(["document_type": "cin", "document_number": "04815260"]))
    let status = customers[2].status { try $0.record(.nfc, ["skip": "no_chip"]) }
    #expect(status == (product == "CHIP" ? 409 : nil))
    for session in customers.map(\.session) {
      #expect(session.state(of: .nfc) == (product == "CHIP" ? .pending : .skipped))
      #expect(product == "CHIP" || session.warnings == ["W_NFC_UNAVAILABLE"])
    }
  }

  @Test func challengeServesOnceForItsOwnStepAndTime() throws {
    var customer = try Customer()
    let frame = try customer.upload()
    let other = try customer.upload()
    let first = try customer.challenge()
    let late = try customer.challenge()
    let chip = try customer.challenge(.nfc)
    func answer(_ challenge: String, with frame: String) -> Int? {
      customer.status { try $0.record(.liveness, ["challenge": challenge, "frames": [frame]]) }
    }
    let statuses = [
      answer("invented", with: frame), answer(chip, with: frame), answer(first, with: frame),
      answer(first, with: frame), answer(first, with: other),
    ]
    #expect(statuses == [409, 409, nil, nil, 409])
    customer.now = .noon + .minutes(10)
    #expect(answer(late, with: other) == 409)
  }

  @Test func stepNeedsItsProductAndTheRightUploads() throws {
    var customer = try Customer()
    var basic = try Customer("BASIC")
    let pdf = try customer.upload(.pdf)
    let statuses = [
      basic.status { try $0.record(.nfc, Customer.chip) },
      customer.status { try $0.record(.selfie, ["image": "upl_other"]) },
      customer.status { try $0.record(.selfie, ["image": pdf]) },
      customer.status { try $0.record(.selfie, ["image": "/kyc/v1/uploads/\(pdf)"]) },
      customer.status { try $0.record(.liveness, ["challenge": "c", "frames": [String]()]) },
      customer.status { try $0.record(.nfc, Customer.chip.with(["dg1": "not base64!"])) },
      customer.status { try $0.record(.nfc, Customer.chip.with(["signature": "AQID"])) },
      customer.status { try $0.record(.document, ["front": pdf]) },
    ]
    #expect(statuses == [404, 404, 422, 422, 422, 422, 422, nil])
  }

  @Test func uploadThatAStepNamesCannotBeRemoved() throws {
    var customer = try Customer()
    let named = try customer.upload()
    let spare = try customer.upload()
    try customer.record(.selfie, ["image": named])
    let statuses = [named, spare].map { id in
      customer.status { try $0.apply { try $0.removeEvidence(id: id, policy: $1.policy) } }
    }
    #expect(statuses == [409, nil] && customer.session.evidence.map(\.id) == [named])
  }
}
