import JSON
import Onboarding

/// Checks that the pictures of the document are good enough for an agent to read, and show no sign of tampering.
package enum DocumentPictureCheck {
  /// Nil if the product asks for no document.
  package static func run(_ submission: Submission) -> CheckOutcome? {
    let pictures = submission.pictures
    let sides = pictures.results(of: .document, in: submission.session)
    guard !sides.isEmpty else { return nil }
    return judge(sides, selfie: pictures.results(of: .selfie, in: submission.session).first)
  }

  package static func judge(_ sides: [PictureResult], selfie: PictureResult?) -> CheckOutcome {
    let signs = TamperingSign.all(on: sides, selfie: selfie)
    if signs.isEmpty, let fault = sides.compactMap(\.fault).first {
      return fault.outcome(.documentPicture, about: .document)
    }
    let flaws = Flaw.ofDocument(sides)
    let all = flaws.flatMap { $0 }
    let details: JSON = [
      "flaws": JSON.object(zip(["front", "back"], flaws).map { JSON.Member($0, $1.json) }),
      "signs": signs.isEmpty ? nil : signs,
    ]
    // Glare and darkness are only noted, since a white table or a black one gives them too.
    let isPoor = all.contains { $0 != .glare && $0 != .dark }
    let remarks = signs.map(Remark.tampering) + (isPoor ? [.poorDocumentPicture(all)] : [])
    guard remarks.isEmpty else {
      let cause = signs.first?.kind.cause ?? .poorPicture
      return CheckOutcome(.documentPicture, .review, cause, remarks, details: details)
    }
    return CheckOutcome(
      .documentPicture, .pass, .clear, .clearDocumentPicture(despite: all), details: details)
  }
}
