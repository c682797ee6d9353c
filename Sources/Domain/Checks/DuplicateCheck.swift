import JSON
import Onboarding

/// One document or picture under two identities, one login with two identities, one person with two documents, and
/// a customer who comes back after a rejection.
package enum DuplicateCheck {
  /// Why another case matters, the gravest first. The raw value is the finding's code.
  private enum Concern: String, CaseIterable {
    case otherIdentity = "other_identity"
    case sameDocument = "same_document"
    case samePicture = "same_picture"
    case samePerson = "same_person"
    case earlierRejection = "earlier_rejection"
    case samePhone = "same_phone"

    var sentence: String {
      switch self {
      case .otherIdentity: "Le même identifiant a déposé un dossier sous une autre identité."
      case .sameDocument: "Le dossier d’un autre client porte le même numéro de pièce."
      case .samePicture: "Le dossier d’un autre client contient un fichier identique."
      case .samePerson: "Un autre dossier a le même nom et la même date de naissance, avec une autre pièce."
      case .earlierRejection: "Une demande précédente de ce client a été refusée."
      case .samePhone: "Le dossier d’un autre client a le même numéro de téléphone."
      }
    }
  }

  private struct Link {
    let other: Session
    let ties: [Tie]
    let concerns: [Concern]
    let isGrave: Bool

    /// Nil if the other case is no concern, as when a customer asks for a second product.
    init?(_ session: Session, to other: Session) {
      let ties = session.ties(to: other)
      let isOwn = ties.contains(.login)
      let hasOtherIdentity = !ties.contains(.person) && session.holder != nil && other.holder != nil
      concerns = Concern.allCases.filter { concern in
        switch concern {
        case .otherIdentity: isOwn && hasOtherIdentity
        case .sameDocument: !isOwn && ties.contains(.document)
        case .samePicture: !isOwn && ties.contains(.picture)
        case .samePerson: ties.contains(.person) && !ties.contains(.document)
        case .earlierRejection: isOwn && other.status == .rejected
        case .samePhone: !isOwn && ties.contains(.phone)
        }
      }
      guard !concerns.isEmpty else { return nil }
      // A family shares a phone, two kinds of document may share a number, and someone who was turned down for
      // anything but a hit may come back with a new login or a corrected name.
      let reusesProof =
        ties.contains(.picture) || (ties.contains(.document) && session.declaresSameDocument(as: other))
      let isClosed = [.rejected, .cancelled, .expired].contains(other.status)
      isGrave = reusesProof && (!isOwn || hasOtherIdentity) && (!isClosed || other.hasHit)
      self.other = other
      self.ties = ties
    }
  }

  /// `others` are the sessions that a look-up pointed to, and each one's own record must agree. Nil stands for
  /// one that could not be read.
  package static func run(_ session: Session, among others: [Session?]) -> Finding {
    let links = others.compactMap { $0 }.compactMap { Link(session, to: $0) }
    if links.isEmpty, others.contains(nil) {
      return Finding(
        .duplicate, .review, code: "unreadable",
        "Un dossier qui semble lié à celui-ci est altéré et illisible.")
    }
    let concerns = Concern.allCases.filter { concern in links.contains { $0.concerns.contains(concern) } }
    guard let gravest = concerns.first else {
      return Finding(
        .duplicate, .pass, code: "unique",
        "Aucun autre client n’a cette identité, cette pièce, ce téléphone ou ces images.")
    }
    let cases: [JSON] = links.map { ["case": $0.other.id, "status": $0.other.status, "shared": $0.ties] }
    return Finding(
      .duplicate, links.contains(where: \.isGrave) ? .fail : .review, code: gravest.rawValue,
      concerns.map(\.sentence).joined(separator: " "), details: ["cases": cases])
  }
}
