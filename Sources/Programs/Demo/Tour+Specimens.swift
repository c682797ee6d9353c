import Basics
import HTTP
import JSON
import Specimens

/// The cases that wait in the console. They come in as any customer's do, and the checks judge them as any other.
extension Tour {
  /// Submits the specimens once for each folder, so that what staff have done to them since is kept.
  func leaveSpecimens() async throws {
    let files = specimenFiles()
    let core = try await visitor(.core)
    let cases = try JSON(parsing: files["cases.json"] ?? []).array ?? []
    var unchecked: [String] = []
    for (position, facts) in cases.enumerated() {
      let id = "ksn_specimen_\((position + 1).padded(to: 2))"
      let found = try await core.client.send(
        "GET", "/kyc/v1/sessions/\(id)", headers: ["X-Tenant-Id": Bank.tenant])
      guard try found.status == 404 || JSON(parsing: found.body)["status"].string == "in_progress" else {
        continue
      }
      let token = bank.issuer.customerToken(
        session: id, subject: Issuer.owner(of: id), product: facts["product"].string ?? Bank.mainProduct)
      let phone = Visitor(
        client: try await bank.authority.connect(to: bank.gatewayPort, as: nil, on: loop), token: token)
      let applicant = SpecimenApplicant(id: id, facts: facts, files: files, phone: phone)
      try await applicant.apply(isNew: found.status == 404)
      for act in facts["then"].strings { try await play(act, on: applicant, core) }
      if facts["then"].isNull || facts["then"].strings.last == "redo" { unchecked.append(id) }
    }
    // Wait for the checks, so that the bank is idle when the demo says that it is up.
    for id in unchecked { try await waitForChecks(of: id, by: core) }
    // What it finds is shown in the console, and does not stop the demo.
    _ = try? await bank.appliance.run(
      "audit", "check", "--config", "\(bank.layout.configuration)", "--skip-evidence")
    Console.heading("What staff find in the console")
    Console.done("specimens", "\(cases.count) cases of invented people, with drawn faces and papers")
  }

  private static let decisions: [String: JSON] = [
    "approve": ["decision": "approve", "reason": "Pièce lisible et conforme à la déclaration."],
    "reject": ["decision": "reject", "reason": "Le passeport a expiré."],
    "send_back": [
      "decision": "resubmit", "reason": "Le recto est flou.", "steps": ["document"],
      "customer_reason": "document_unreadable",
    ],
  ]

  private func play(_ act: String, on applicant: SpecimenApplicant, _ core: Visitor) async throws {
    if let decision = Self.decisions[act] {
      try await waitForChecks(of: applicant.id, by: core)
      try await staff("karim.agent", "agent").call("POST", "/kyc/v1/cases/\(applicant.id)/decision", decision)
    } else if act == "redo" {
      try await applicant.showDocument("front")
      try await applicant.submit()
    } else {
      try await core.call("POST", "/kyc/v1/sessions/\(applicant.id)/consent-withdrawal")
    }
  }
}

private struct SpecimenApplicant {
  let id: String
  /// An item of `cases.json`.
  let facts: JSON
  let files: [String: Bytes]
  let phone: Visitor

  private var path: String { "/kyc/v1/sessions/\(id)" }

  func apply(isNew: Bool) async throws {
    let request: JSON = ["locale": facts["locale"], "device": facts["device"]]
    let session = try await phone.call("PUT", path, request, expecting: isNew ? 201 : 200)
    try await record("consent", ["version": session["consent"]["version"], "accepted": true])
    try await record("identity", facts["identity"])
    try await showDocument(file("blurred.jpg") == nil ? "front" : "blurred")
    if let chip = file("chip.json") { try await record("nfc", JSON(parsing: chip)) }
    if file("selfie.jpg") != nil {
      let selfie = try await upload(file("selfie.jpg"))
      try await record("selfie", ["image": selfie, "sources": ["image": "camera"] as JSON])
      let challenge = try await phone.call("POST", "\(path)/challenges", ["kind": "liveness"], expecting: 201)
      var frames: [String] = []
      for pose in challenge["actions"].strings.flatMap({ ["centre", $0] }) {
        frames.append(try await upload(file("\(pose).jpg")))
      }
      try await record(
        "liveness",
        ["challenge": challenge["challenge"], "frames": frames, "sources": ["frames": "camera"] as JSON])
    }
    try await submit()
  }

  func showDocument(_ front: String) async throws {
    var body: JSON = ["front": try await upload(file("\(front).jpg")), "mrz": file("mrz.txt")?.text]
    if let back = file("back.jpg") { body["back"] = try await upload(back).json }
    try await record("document", body)
  }

  func submit() async throws { try await phone.call("POST", "\(path)/submit") }

  private func file(_ part: String) -> Bytes? { files["\(facts["name"].string ?? "")-\(part)"] }

  private func record(_ step: String, _ body: JSON) async throws {
    try await phone.call("PUT", "\(path)/steps/\(step)", body)
  }

  private func upload(_ jpeg: Bytes?) async throws -> String {
    guard let jpeg else { throw Failure("a picture of \(id) was left out of this program") }
    return try await phone.upload(distinct(jpeg), inHalves: false)
  }
}
