import Onboarding

/// The national identity card. Nothing reads its pictures, so it never passes, and says that a person must look.
package enum CardCheck {
  /// Nil unless the document is a CIN and the product asks for its pictures.
  package static func run(_ submission: Submission) -> CheckOutcome? {
    let session = submission.session
    guard submission.identity?.documentType == .cin, let step = session.step(.document) else { return nil }

    let files = Set(step.uploads.compactMap(session.evidence).map(\.sha256.hex))
    guard files.count < 2 else { return CheckOutcome(.card, .notRun, .notRead) }
    let gap: Remark = step.uploads.count < 2 ? .backMissing : .sameFileForBothSides
    return CheckOutcome(.card, .review, .sideMissing, gap, .cause(.notRead, of: .card))
  }
}
