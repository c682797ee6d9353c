import Onboarding

/// The national identity card. Nothing reads its pictures, so it never passes, and says that a person must look.
package enum CardCheck {
  /// Nil unless the document is a CIN and the product asks for its pictures.
  package static func run(_ submission: Submission) -> Finding? {
    let session = submission.session
    guard submission.identity?.documentType == .cin, let step = session.step(.document) else { return nil }
    let unread =
      "Rien n’a vérifié que l’image est une CIN, ni qu’elle porte le nom, le numéro et la date de naissance "
      + "déclarés : comparez-les vous-même."
    let files = Set(step.uploads.compactMap(session.evidence).map(\.sha256.hex))
    guard files.count < 2 else { return Finding(.card, .notRun, code: "not_read", unread) }
    let gap = step.uploads.count < 2 ? "Le verso manque." : "Le même fichier sert de recto et de verso."
    return Finding(.card, .review, code: "side_missing", "\(gap) \(unread)")
  }
}
