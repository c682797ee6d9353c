import JSON
import Onboarding

/// Checks that the frames follow the challenge's head turns, show the selfie's face throughout, are new, and were
/// reported to come from a live camera.
package struct LivenessCheck {
  private let session: Session
  private let step: RecordedStep
  private let policy: FacePolicy
  /// The selfie, or the first frame in a product that has none.
  private let reference: PictureResult
  private let frames: [PictureResult]
  private let history: FrameHistory
  private let distances: [Double?]
  /// Nil unless the reference and each frame show a face.
  private let turns: HeadTurns?

  /// A product with no liveness step has this check only for a selfie that is not known to be from a camera, so
  /// that such a selfie is never approved without a person.
  package static func run(_ submission: Submission, policy: FacePolicy) -> CheckOutcome? {
    let session = submission.session
    guard let step = session.step(.liveness) else {
      return fileSource(in: session) ?? unstatedSource(in: session)
    }
    return submission.pictures.obstacle(to: .liveness)
      ?? LivenessCheck(step, of: submission, policy: policy).outcome
  }

  private static func fileSource(in session: Session) -> CheckOutcome? {
    faceSources(in: session).contains(.file) ? CheckOutcome(.liveness, .review, .fromFile) : nil
  }

  /// A client that says nothing may have taken stills from the phone's files.
  private static func unstatedSource(in session: Session) -> CheckOutcome? {
    faceSources(in: session).contains(.notStated) ? CheckOutcome(.liveness, .review, .sourceNotStated) : nil
  }

  private static func faceSources(in session: Session) -> [CaptureSource] {
    [StepName.selfie, .liveness].compactMap(session.step).flatMap { $0.uploads.map($0.source) }
  }

  private init(_ step: RecordedStep, of submission: Submission, policy: FacePolicy) {
    let session = submission.session
    let pictures = submission.pictures
    let frames = pictures.results(of: .liveness, in: session)
    let reference = pictures.results(of: .selfie, in: session).first ?? frames[0]
    self.session = session
    self.step = step
    self.policy = policy
    self.frames = frames
    self.reference = reference
    history = FrameHistory(step, in: session, pictures)
    distances = frames.map { frame in frame.face.flatMap { reference.face?.distance(to: $0) } }
    let yaws = frames.compactMap { $0.face?.yaw }
    turns = reference.face.flatMap { face in
      guard yaws.count == frames.count else { return nil }
      return HeadTurns(yaws: yaws, selfie: face.yaw, asked: step.challenge?.turns ?? [], least: policy.turn)
    }
  }

  private var outcome: CheckOutcome {
    let objection =
      failure ?? gap ?? Self.fileSource(in: session) ?? doubt ?? Self.unstatedSource(in: session)
    return (objection ?? CheckOutcome(.liveness, .pass, .live)).with(details: details)
  }

  private var failure: CheckOutcome? {
    func fail(_ cause: Cause, _ remarks: Remark...) -> CheckOutcome {
      CheckOutcome(.liveness, .fail, cause, remarks)
    }
    if history.isReplay {
      return fail(.replayed, .framesSeenBefore(in: history.cases.isEmpty ? .thisCase : .anotherCase))
    }
    if !isCrowded, let position = frames.indices.first(where: isPlainlyAnotherFace) {
      return fail(.otherFace, .otherFace(frame: position + 1))
    }
    switch turns?.agreement {
    case .still:
      return fail(
        .noTurn)
    case .wrong:
      return fail(.wrongTurns)
    default: return nil
    }
  }

  /// A turned head, or what may be no face at all, is far from the selfie without being somebody else.
  private func isPlainlyAnotherFace(_ position: Int) -> Bool {
    distances[position].map(policy.result) == .fail && turns?.poses[position] == nil
      && frames[position].face?.isSure == true && reference.face?.isSure == true
  }

  /// A picture that could not be judged.
  private var gap: CheckOutcome? {
    let named =
      [(Remark.Picture.selfie, reference)] + frames.enumerated().map { (Remark.Picture.frame($0 + 1), $1) }
    for (name, picture) in named.dropFirst(session.step(.selfie) == nil ? 1 : 0) {
      if let fault = picture.fault { return fault.outcome(.liveness, about: name) }
      if picture.face == nil { return review(.noFace, .noFace(on: name)) }
    }
    return nil
  }

  private var doubt: CheckOutcome? {
    if isCrowded { return review(.severalFaces) }
    if turns?.agreement == .mirrored {
      return review(
        .mirrored)
    }
    if turns?.agreement == .partial {
      return review(.turnsDoubtful)
    }
    // A turned head is further from its selfie, so only the frames that face the camera must be as close.
    let facing = zip(turns?.poses ?? [], distances).compactMap { $0 == nil ? $1 : nil }
    let known = distances.compactMap { $0 }
    let isFar = (facing.max() ?? known.min()).map { policy.result(at: $0) != .pass } ?? false
    if isFar || known.contains(where: { policy.result(at: $0) == .fail }) {
      return review(.faceDoubtful)
    }
    if history.hasRepeats { return review(.repeatedFrames) }
    if history.isSuspect {
      return review(.similarFrames)
    }
    guard session.livenessChallenges > policy.challenges * session.round else { return nil }
    return review(
      .manyChallenges, .manyChallenges(session.livenessChallenges)
    )
  }

  private var isCrowded: Bool { ([reference] + frames).contains { $0.measures?.isCrowded == true } }

  private func review(_ cause: Cause, _ remarks: Remark...) -> CheckOutcome {
    CheckOutcome(.liveness, .review, cause, remarks)
  }

  private var details: JSON {
    let rows: [JSON] = frames.indices.map { position in
      [
        "upload": step.uploads[position], "pose": turns.map { $0.poses[position]?.rawValue ?? "centre" },
        "yaw": frames[position].face?.yaw.shown, "distance": distances[position]?.shown,
        "faces": frames[position].measures?.faces?.count,
      ]
    }
    return [
      "asked": step.challenge?.turns, "seen": turns?.seen, "challenges": session.livenessChallenges,
      "frames": rows, "cases": history.cases,
    ]
  }
}
