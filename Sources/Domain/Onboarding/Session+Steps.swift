import Basics
import Crypto
import JSON

/// Recording steps.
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
    setAside([input.name] + outdated)
    let slot = freeSlot(for: input.name)
    act.attested = content
    act.effect = .storeStep(input.name, slot: slot, content: content)
    steps.append(
      RecordedStep(
        name: input.name, contentHash: .sha256(content), version: version, round: round, slot: slot,
        uploads: input.uploads.map(\.id), isSkipped: input.isSkip, challenge: challenge, warnings: warnings))
    return act
  }

  /// What was once submitted is kept, so the bank can always show what it judged. Under a hold a draft is too.
  mutating func setAside(_ names: [StepName]) {
    earlierSteps += steps.filter { names.contains($0.name) && $0.round < round }
    if retention.heldSince != nil {
      heldSteps += steps.filter { names.contains($0.name) && $0.round == round }
    }
    steps.removeAll { names.contains($0.name) }
  }

  /// Past every content that is kept, so a step's latest content always has its highest slot.
  private func freeSlot(for name: StepName) -> Int {
    (earlierSteps + heldSteps).reduce(round) { $1.name == name ? max($0, $1.slot + 1) : $0 }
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
}
