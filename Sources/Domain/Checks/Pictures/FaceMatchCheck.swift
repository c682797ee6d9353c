import JSON
import Onboarding

/// The selfie against the document's portrait, and against the chip's.
package enum FaceMatchCheck {
  private enum Source: String, JSONValue {
    case document, chip

    var portrait: String { self == .chip ? "portrait de la puce" : "portrait du document" }
  }

  private struct Pair: JSONValue {
    let source: Source
    let distance: Double
    let result: Finding.Result

    var label: String { "\(source.portrait) (distance \(distance.inFrench))" }
    var json: JSON { ["with": source, "distance": distance.shown, "result": result] }
  }

  /// Nil if the product asks for no selfie.
  package static func run(_ submission: Submission, policy: FacePolicy) -> Finding? {
    let (session, pictures) = (submission.session, submission.pictures)
    guard let selfie = pictures.looks(of: .selfie, in: session).first else { return nil }
    if let obstacle = pictures.obstacle(to: .faceMatch) { return obstacle }
    let sides = pictures.looks(of: .document, in: session)
    // The side with the portrait, or else one that may have hidden it.
    let pictured = sides.first { $0.face?.isSure == true } ?? sides.first { $0.face != nil }
    let printed = pictured ?? sides.first { $0.fault != nil } ?? sides.first
    let portraits = [(Source.document, printed), (.chip, pictures.chip)].compactMap { source, look in
      look.map { (source: source, look: $0) }
    }
    let pairs: [Pair] = portraits.compactMap { source, look in
      guard let portrait = look.face, let distance = selfie.face?.distance(to: portrait) else { return nil }
      let worst: Finding.Result = portrait.isSure && selfie.face?.isSure == true ? .fail : .review
      return Pair(source: source, distance: distance, result: min(policy.result(at: distance), worst))
    }
    let verdict =
      objection(to: selfie) ?? objection(to: pairs, .fail) ?? portraits.lazy.compactMap(objection).first
      ?? objection(to: pairs, .review) ?? trickery(selfie, sides, in: session, policy: policy)
      ?? success(of: pairs)
    let flaws = Flaw.ofSelfie(selfie)
    let details: JSON = [
      "comparisons": pairs, "pass_up_to": policy.passDistance.shown,
      "review_up_to": policy.reviewDistance.shown, "selfie_flaws": flaws,
    ]
    let remark = flaws.isEmpty || objection(to: selfie) != nil ? "" : " Photo du selfie : \(flaws.labels)."
    return Finding(.faceMatch, verdict.result, code: verdict.code, verdict.reason + remark, details: details)
  }

  private static func doubt(_ code: String, _ reason: String) -> Finding {
    Finding(.faceMatch, .review, code: code, reason)
  }

  private static func objection(to selfie: PictureResult) -> Finding? {
    if let fault = selfie.fault { return fault.finding(.faceMatch, about: "le selfie") }
    if selfie.face == nil { return doubt("no_face", "Aucun visage n’a été trouvé sur le selfie.") }
    guard selfie.measures?.isCrowded == true else { return nil }
    return doubt("several_faces", "Le selfie montre plusieurs visages : on ne sait lequel est le client.")
  }

  private static func objection(to portrait: (source: Source, look: PictureResult)) -> Finding? {
    let name = portrait.source.portrait
    if let fault = portrait.look.fault { return fault.finding(.faceMatch, about: "le \(name)") }
    return portrait.look.face == nil ? doubt("no_portrait", "Le \(name) n’a pas été trouvé.") : nil
  }

  private static func objection(to pairs: [Pair], _ result: Finding.Result) -> Finding? {
    let names = pairs.filter { $0.result == result }.map(\.label)
    guard !names.isEmpty else { return nil }
    return result == .fail
      ? Finding(
        .faceMatch, .fail, code: "mismatch",
        "Le selfie ne ressemble pas au \(names.joined(separator: ", ni au ")).")
      : doubt(
        "doubtful", "La ressemblance du selfie avec le \(names.joined(separator: " et le ")) est incertaine.")
  }

  /// Two ways to a match that proves nothing: the selfie sent as the document, and one's own photograph laid
  /// beside someone else's card or sent as its other side.
  private static func trickery(
    _ selfie: PictureResult, _ sides: [PictureResult], in session: Session, policy: FacePolicy
  )
    -> Finding?
  {
    let files = [StepName.selfie, .document].map { step in
      Set(session.namedEvidence.filter { $0.step == step }.map(\.file.sha256.hex))
    }
    if !files[0].isDisjoint(with: files[1]) {
      return doubt("same_picture", "Le même fichier a été envoyé comme selfie et comme document.")
    }
    let faces = sides.flatMap { $0.measures?.faces ?? [] }.filter(\.isSure)
    let others = faces.compactMap { selfie.face?.distance(to: $0) }
    guard others.contains(where: { policy.result(at: $0) == .fail }) else { return nil }
    return doubt(
      "several_portraits", "L’image du document montre aussi un visage qui n’est pas celui du selfie.")
  }

  private static func success(of pairs: [Pair]) -> Finding {
    guard !pairs.isEmpty else {
      return Finding(
        .faceMatch, .notRun, code: "no_document", "Ce produit ne demande aucun portrait à comparer.")
    }
    let names = pairs.map(\.label).joined(separator: " et au ")
    return Finding(.faceMatch, .pass, code: "match", "Le selfie correspond au \(names).")
  }
}
