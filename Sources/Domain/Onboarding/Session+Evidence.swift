import Basics
import Crypto
import JSON

/// The finished uploads of a session, and which of them the bank keeps.
extension Session {
  package mutating func addEvidence(
    id: String, mediaType: MediaType, size: Int, sha256: Digest, policy: Policy
  )
    throws(Refusal) -> Act?
  {
    guard evidence(id) == nil else { return nil }
    try requireConsentedDraft()
    try requireRoomForChange(policy)
    var act = changed(.uploadCompleted(id: id, mediaType: mediaType, size: size))
    act.attested = sha256.bytes
    act.effect = .keepUpload(id)
    evidence.append(Evidence(id: id, mediaType: mediaType, size: size, sha256: sha256, version: version))
    return act
  }

  package mutating func removeEvidence(id: String, policy: Policy) throws(Refusal) -> Act? {
    guard let file = evidence(id) else { return nil }
    try requireDraft()
    if let step = steps.first(where: { $0.uploads.contains(id) }) {
      throw Refusal.uploadInUse(step: step.name)
    }
    guard !earlierSteps.contains(where: { $0.uploads.contains(id) }) else {
      throw Refusal.uploadSubmitted
    }
    try requireRoomForChange(policy)
    var act = changed(.uploadDeleted(id: id))
    act.effect = discard([file])
    return act
  }

  /// Files that were never part of a submission would otherwise be kept for as long as the case is.
  mutating func discardUnnamedEvidence(in act: inout Act) {
    let named = Set((steps + earlierSteps).flatMap(\.uploads))
    let unnamed = evidence.filter { !named.contains($0.id) }
    guard !unnamed.isEmpty else { return }
    act.change.discardedUploads = unnamed.map(\.id)
    act.effect = discard(unnamed)
  }

  private mutating func discard(_ files: [Evidence]) -> Act.Effect {
    let ofHeldSteps = Set(heldSteps.flatMap(\.uploads))
    let held = files.filter { retention.heldSince != nil || ofHeldSteps.contains($0.id) }
    heldEvidence += held
    evidence.removeAll(where: files.contains)
    return .discardUploads(files.map(\.id), held: held.map(\.id))
  }

  /// Every file whose bytes must be in the database.
  package var keptEvidence: [Evidence] { evidence + heldEvidence }

  /// The evidence that the steps name, in the product's order.
  package var namedEvidence: [(step: StepName, file: Evidence)] {
    evidence(of: product.steps.compactMap(step))
  }

  /// The evidence of earlier submissions that no step names any more.
  package var earlierEvidence: [(step: StepName, file: Evidence)] { evidence(onlyOf: earlierSteps) }

  /// `earlierEvidence` and the evidence of drafts that a legal hold kept. Only staff may see it.
  package var supersededEvidence: [(step: StepName, file: Evidence)] { evidence(onlyOf: supersededSteps) }

  /// Oldest first.
  package var supersededSteps: [RecordedStep] {
    (earlierSteps + heldSteps).sorted { $0.version < $1.version }
  }

  private func evidence(onlyOf replaced: [RecordedStep]) -> [(step: StepName, file: Evidence)] {
    var shown = Set(steps.flatMap(\.uploads))
    return evidence(of: replaced).filter { shown.insert($0.file.id).inserted }
  }

  private func evidence(of steps: [RecordedStep]) -> [(step: StepName, file: Evidence)] {
    let files = keptEvidence
    return steps.flatMap { step in
      files.filter { step.uploads.contains($0.id) }
        .sorted { step.uploads.firstIndex(of: $0.id)! < step.uploads.firstIndex(of: $1.id)! }
        .map { (step.name, $0) }
    }
  }
}
