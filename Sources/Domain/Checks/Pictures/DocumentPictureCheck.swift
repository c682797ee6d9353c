import JSON
import Onboarding

/// Whether an agent could read the pictures of the document.
package enum DocumentPictureCheck {
  /// Nil if the product asks for no document.
  package static func run(_ submission: Submission) -> Finding? {
    let sides = submission.pictures.looks(of: .document, in: submission.session)
    guard !sides.isEmpty else { return nil }
    if let fault = sides.compactMap(\.fault).first {
      return fault.finding(.documentPicture, about: "l’image du document")
    }
    let flaws = Flaw.ofDocument(sides)
    let all = flaws.flatMap { $0 }
    let details: JSON = [
      "flaws": JSON.object(zip(["front", "back"], flaws).map { JSON.Member($0, $1.json) })
    ]
    // Glare and darkness are only noted, since a white table or a black one gives them too.
    if all.contains(where: { $0 != .glare && $0 != .dark }) {
      let reason = "L’image du document est à vérifier : \(all.labels)."
      return Finding(.documentPicture, .review, code: "poor_picture", reason, details: details)
    }
    let reason = "L’image du document est nette et assez grande\(all.isEmpty ? "" : " (\(all.labels))")."
    return Finding(.documentPicture, .pass, code: "clear", reason, details: details)
  }
}
