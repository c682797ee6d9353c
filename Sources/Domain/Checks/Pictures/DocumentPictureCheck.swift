import JSON
import Onboarding

/// Checks that the pictures of the document are good enough for an agent to read.
package enum DocumentPictureCheck {
  /// Nil if the product asks for no document.
  package static func run(_ submission: Submission) -> CheckOutcome? {
    let sides = submission.pictures.results(of: .document, in: submission.session)
    guard !sides.isEmpty else { return nil }
    if let fault = sides.compactMap(\.fault).first {
      return fault.outcome(.documentPicture, about: .document)
    }
    let flaws = Flaw.ofDocument(sides)
    let all = flaws.flatMap { $0 }
    let details: JSON = [
      "flaws": JSON.object(zip(["front", "back"], flaws).map { JSON.Member($0, $1.json) })
    ]
    // Glare and darkness are only noted, since a white table or a black one gives them too.
    if all.contains(where: { $0 != .glare && $0 != .dark }) {

      return CheckOutcome(
        .documentPicture, .review, .poorPicture, .poorDocumentPicture(all), details: details)
    }

    return CheckOutcome(
      .documentPicture, .pass, .clear, .clearDocumentPicture(despite: all), details: details)
  }
}
