import Basics
import Crypto
import JSON

/// Recording steps, and the uploads that they name.
extension Session {
  /// Checks what can be checked before the body is looked at.
  package func requireOpen(to name: StepName) throws(Refusal) {
    guard product.steps.contains(name) else { throw Refusal(.notFound, "This product has no such step.") }
    if name == .consent { try requireDraft() } else { try requireConsentedDraft() }
  }

  /// `warnings` are about the step's pictures.
  package mutating func record(_ input: StepInput, warnings: [String] = [], policy: Policy, at now: Timestamp)
    throws(Refusal) -> Act?
  {
    try requireOpen(to: input.name)
    var (content, data): (Bytes, JSON) = (input.content.bytes, ["step": input.name])
    let isRepeat =
      input.consent.map { $0.version == consentVersion }
      ?? (step(input.name)?.contentHash == .sha256(content))
    guard !isRepeat else { return nil }
    try requireRoomForChange(policy)
    for upload in input.uploads { try require(upload) }

    if let consent = input.consent {
      let shown = try accept(consent, policy: policy)
      content = shown.bytes
      for name in ["version", "locale", "text_sha256"] { data[name] = shown[name] }
    }
    if input.isSkip {
      guard !product.requiresChip else {
        throw Refusal(.stateConflict, "This product needs the chip to be read.")
      }
      data["skipped"] = input.content["skip"]
    }
    let challenge = try spend(input.challenge, on: input.name, at: now)
    let outdated = stepsOutdated(by: input).filter { step($0) != nil }
    if !outdated.isEmpty { data["reset"] = outdated.json }
    if !input.uploads.isEmpty { data["uploads"] = input.uploads.map(\.id).json }
    if !warnings.isEmpty { data["warnings"] = warnings.json }
    if input.name == .identity {
      (document, phone) = (input.document, input.content["phone"].string)
      holder = Holder(identity: input.content)
    }

    var act = changed("step.recorded", data)
    (act.attested, act.effect) = (content, .storeStep(input.name, content: content))
    setAside([input.name] + outdated)
    steps.append(
      RecordedStep(
        name: input.name, contentHash: .sha256(content), version: version, round: round,
        uploads: input.uploads.map(\.id), isSkipped: input.isSkip, challenge: challenge, warnings: warnings))
    return act
  }

  /// What was once submitted is kept, so the bank can always show what it judged.
  mutating func setAside(_ names: [StepName]) {
    earlierSteps += steps.filter { names.contains($0.name) && $0.round < round }
    steps.removeAll { names.contains($0.name) }
  }

  /// Pictures and chip data belong to one document, and a liveness sequence to one selfie.
  private func stepsOutdated(by input: StepInput) -> [StepName] {
    if let document, let declared = input.document, declared != document { return [.document, .nfc] }
    return input.name == .selfie && latestStep(.selfie) != nil ? [.liveness] : []
  }

  /// What is kept as the consent: the very text, since the bank will change it.
  private mutating func accept(_ consent: StepInput.Consent, policy: Policy) throws(Refusal) -> JSON {
    let text = policy.consentText(in: locale)
    let hash = Digest.sha256(text.bytes)
    guard consent.version == policy.consentVersion else {
      throw Refusal(
        .invalid, field: "version", "must be \(policy.consentVersion); show the session's text again")
    }
    guard consent.textHash ?? hash == hash else {
      throw Refusal(.invalid, field: "text_sha256", "is not that of the session's text; show the text again")
    }
    consentVersion = consent.version
    return [
      "version": consent.version, "accepted": true, "locale": locale, "text": text, "text_sha256": hash.hex,
    ]
  }

  private func require(_ upload: StepInput.Upload) throws(Refusal) {
    guard let file = evidence(upload.id) else {
      throw Refusal(.notFound, field: upload.field, "is not a finished upload of this session")
    }
    guard file.mediaType.isPicture || !upload.mustBePicture else {
      throw Refusal(.invalid, field: upload.field, "must be a picture, not a PDF")
    }
  }

  package mutating func addEvidence(
    id: String, mediaType: MediaType, size: Int, sha256: Digest, policy: Policy
  )
    throws(Refusal) -> Act?
  {
    guard evidence(id) == nil else { return nil }
    try requireConsentedDraft()
    try requireRoomForChange(policy)
    var act = changed("upload.completed", ["upload": id, "media_type": mediaType, "size": size])
    (act.attested, act.effect) = (sha256.bytes, .keepUpload(id))
    evidence.append(Evidence(id: id, mediaType: mediaType, size: size, sha256: sha256, version: version))
    return act
  }

  package mutating func removeEvidence(id: String, policy: Policy) throws(Refusal) -> Act? {
    guard evidence(id) != nil else { return nil }
    try requireDraft()
    if let step = steps.first(where: { $0.uploads.contains(id) }) {
      throw Refusal(
        .stateConflict, "The \(step.name.rawValue) step names this upload; replace it there first.")
    }
    guard !earlierSteps.contains(where: { $0.uploads.contains(id) }) else {
      throw Refusal(.stateConflict, "This upload was part of a submission, so the bank keeps it.")
    }
    try requireRoomForChange(policy)
    evidence.removeAll { $0.id == id }
    var act = changed("upload.deleted", ["upload": id])
    act.effect = .discardUpload(id)
    return act
  }

  /// The evidence that the steps name, in the product's order.
  package var namedEvidence: [(step: StepName, file: Evidence)] {
    evidence(of: product.steps.compactMap(step))
  }

  /// The evidence of earlier submissions that no step names any more.
  package var earlierEvidence: [(step: StepName, file: Evidence)] {
    var shown = Set(steps.flatMap(\.uploads))
    return evidence(of: earlierSteps).filter { shown.insert($0.file.id).inserted }
  }

  private func evidence(of steps: [RecordedStep]) -> [(step: StepName, file: Evidence)] {
    steps.flatMap { step in
      evidence.filter { step.uploads.contains($0.id) }
        .sorted { step.uploads.firstIndex(of: $0.id)! < step.uploads.firstIndex(of: $1.id)! }
        .map { (step.name, $0) }
    }
  }
}
