import JSON
import Onboarding

/// The frames follow the server's sequence of head turns, show the selfie's face throughout, and are new.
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

  /// Nil if the product has no liveness step.
  package static func run(_ submission: Submission, policy: FacePolicy) -> Finding? {
    submission.session.step(.liveness).map {
      submission.pictures.obstacle(to: .liveness) ?? LivenessCheck($0, of: submission, policy: policy).finding
    }
  }

  private init(_ step: RecordedStep, of submission: Submission, policy: FacePolicy) {
    let (session, pictures) = (submission.session, submission.pictures)
    let frames = pictures.looks(of: .liveness, in: session)
    let reference = pictures.looks(of: .selfie, in: session).first ?? frames[0]
    (self.session, self.step, self.policy) = (session, step, policy)
    (self.frames, self.reference, history) = (frames, reference, FrameHistory(step, in: session, pictures))
    distances = frames.map { frame in frame.face.flatMap { reference.face?.distance(to: $0) } }
    let yaws = frames.compactMap { $0.face?.yaw }
    turns = reference.face.flatMap { face in
      guard yaws.count == frames.count else { return nil }
      return HeadTurns(yaws: yaws, selfie: face.yaw, asked: step.challenge?.turns ?? [], least: policy.turn)
    }
  }

  private var finding: Finding {
    let success = "Le visage du selfie a suivi les mouvements demandés, sur des images jamais vues."
    let verdict = failure ?? gap ?? doubt ?? Finding(.liveness, .pass, code: "live", success)
    return Finding(.liveness, verdict.result, code: verdict.code, verdict.reason, details: details)
  }

  private var failure: Finding? {
    func fail(_ code: String, _ reason: String) -> Finding { Finding(.liveness, .fail, code: code, reason) }
    if history.isReplay {
      let place = history.cases.isEmpty ? "dans ce dossier, avant le défi" : "dans un autre dossier"
      return fail("replayed", "Des images de la séquence avaient déjà été vues \(place).")
    }
    if !isCrowded, let position = frames.indices.first(where: isPlainlyAnotherFace) {
      return fail("other_face", "L’image n° \(position + 1) ne montre pas le visage du selfie.")
    }
    switch turns?.agreement {
    case .still:
      return fail(
        "no_turn", "La tête ne tourne pas, ou trop peu, comme sur une photographie que l’on déplace.")
    case .wrong:
      return fail("wrong_turns", "Les mouvements de la tête ne sont pas ceux qui ont été demandés.")
    default: return nil
    }
  }

  /// A turned head, or what may be no face at all, is far from the selfie without being somebody else.
  private func isPlainlyAnotherFace(_ position: Int) -> Bool {
    distances[position].map(policy.result) == .fail && turns?.poses[position] == nil
      && frames[position].face?.isSure == true && reference.face?.isSure == true
  }

  /// A picture that could not be judged.
  private var gap: Finding? {
    let named = [("le selfie", reference)] + frames.enumerated().map { ("l’image n° \($0 + 1)", $1) }
    for (name, look) in named.dropFirst(session.step(.selfie) == nil ? 1 : 0) {
      if let fault = look.fault { return fault.finding(.liveness, about: name) }
      if look.face == nil { return review("no_face", "Aucun visage n’a été trouvé sur \(name).") }
    }
    return nil
  }

  private var doubt: Finding? {
    if isCrowded { return review("several_faces", "Plusieurs visages paraissent sur ces images.") }
    if turns?.agreement == .mirrored {
      return review(
        "mirrored", "Chaque mouvement est à l’inverse de celui demandé : l’image est peut-être en miroir.")
    }
    if turns?.agreement == .partial {
      return review("turns_doubtful", "Une partie seulement des mouvements demandés a été vue.")
    }
    // A turned head is further from its selfie, so only the frames that face the camera must be as close.
    let facing = zip(turns?.poses ?? [], distances).compactMap { $0 == nil ? $1 : nil }
    let known = distances.compactMap { $0 }
    let isFar = (facing.max() ?? known.min()).map { policy.result(at: $0) != .pass } ?? false
    if isFar || known.contains(where: { policy.result(at: $0) == .fail }) {
      return review("face_doubtful", "La ressemblance de la séquence avec le selfie est incertaine.")
    }
    if history.hasRepeats { return review("repeated_frames", "Un même fichier revient dans la séquence.") }
    if history.isSuspect {
      return review("similar_frames", "Des images de la séquence ressemblent fort à des images déjà vues.")
    }
    guard session.livenessChallenges > policy.challenges * session.round else { return nil }
    return review(
      "many_challenges",
      "Le client a demandé \(session.livenessChallenges) défis, peut-être pour obtenir une séquence enregistrée."
    )
  }

  private var isCrowded: Bool { ([reference] + frames).contains { $0.measures?.isCrowded == true } }

  private func review(_ code: String, _ reason: String) -> Finding {
    Finding(.liveness, .review, code: code, reason)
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
