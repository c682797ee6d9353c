import JSON
import Onboarding

/// The national identity card: its front, its back and the declared identity must all be one person's.
package enum CardCheck {
  /// Nil unless the product asks for the document's pictures, and a CIN is declared or shown. Declaring another type
  /// must not keep the name on a card from being screened.
  package static func run(_ submission: Submission) -> CheckOutcome? {
    let session = submission.session
    guard let identity = submission.identity, let step = session.step(.document) else { return nil }
    let pictures = submission.pictures.results(of: .document, in: session)
    let showsCIN = pictures.contains { $0.document?.side?.documentType == .cin }
    guard identity.documentType == .cin || showsCIN else { return nil }
    let files = Set(step.uploads.compactMap(session.evidence).map(\.sha256.hex))
    var outcome = judge(identity, pictures, distinctFiles: files.count)
    guard !outcome.details.isNull else { return outcome }
    outcome.details["sides"] =
      zip(step.uploads, pictures).map { upload, picture -> JSON in
        let corners = picture.document?.corners?.map { $0.map(\.shown) }
        return ["upload": upload, "kind": picture.document?.side, "corners": corners]
      }.json
    return outcome
  }

  /// `pictures` are the one or two uploads, in either order.
  package static func judge(_ identity: Identity, _ pictures: [PictureResult], distinctFiles: Int)
    -> CheckOutcome
  {
    let comparison = CardComparison(identity, pictures)
    let outcome =
      identity.documentType == .cin
      ? verdict(comparison, pictures, hasTwoFiles: distinctFiles > 1)
      : CheckOutcome(.card, .review, .typeDiffers)
    let wasRead = pictures.contains { $0.document != nil }
    return wasRead ? outcome.with(details: ["fields": comparison.rows]) : outcome
  }

  private static func verdict(_ comparison: CardComparison, _ pictures: [PictureResult], hasTwoFiles: Bool)
    -> CheckOutcome
  {
    if let cause = comparison.contradiction {
      return CheckOutcome(.card, .fail, cause, .cardContradicts(comparison.fields(.different)))
    }
    let unconfirmed = comparison.fields(.doubtful, .unreadable)
    let doubts: [Remark] = unconfirmed.isEmpty ? [] : [.cardDoubts(unconfirmed)]
    let oneFile: Remark = pictures.count < 2 ? .backMissing : .sameFileForBothSides
    if let obstacle = pictures.lazy.compactMap(obstacle).first {
      guard obstacle.result == .notRun, !hasTwoFiles else { return obstacle }
      return CheckOutcome(.card, .review, .sideMissing, oneFile, .cause(.notRead, of: .card))
    }
    if comparison.front == nil, pictures.contains(where: { $0.document?.side != .cinBack }) {
      return CheckOutcome(.card, .review, .notACIN)
    }
    if comparison.front == nil || comparison.back == nil {
      let gap: Remark =
        comparison.front == nil ? .frontMissing : pictures.count == 2 && !hasTwoFiles ? oneFile : .backMissing
      return CheckOutcome(.card, .review, .sideMissing, [gap] + doubts)
    }
    return doubts.isEmpty
      ? CheckOutcome(.card, .pass, .match) : CheckOutcome(.card, .review, .unreadable, doubts)
  }

  /// What kept the worker from looking for a card in this picture.
  private static func obstacle(in picture: PictureResult) -> CheckOutcome? {
    switch picture.fault {
    case nil: picture.document == nil ? CheckOutcome(.card, .notRun, .notRead) : nil
    case .noWorker, .unavailable: picture.fault?.outcome(.card, about: .document)
    case .failed: CheckOutcome(.card, .notRun, .analysisFailed, .analysisFailed(on: .document))
    case .unreadable, .unsupported: CheckOutcome(.card, .review, .unreadable, .cannotOpen(.document))
    }
  }
}

extension Submission {
  /// What was read on a CIN, if the pictures show one.
  package var card: CardReading? { CardCheck.run(self).flatMap { CardReading(details: $0.details) } }
}
