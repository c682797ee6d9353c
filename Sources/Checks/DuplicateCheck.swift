import JSON
import Onboarding

/// The same document, phone or picture under another customer.
package enum DuplicateCheck {
  /// `others` are the sessions that a look-up pointed to, and each one's own record must agree. Nil stands for
  /// one that could not be read.
  package static func run(_ session: Session, among others: [Session?]) -> Finding {
    let links = others.compactMap { $0 }.map { (other: $0, shared: session.marks(sharedWith: $0)) }
      .filter { !$0.shared.isEmpty }
    if links.isEmpty, others.contains(nil) {
      return Finding(
        .duplicate, .review, code: "unreadable",
        "Un dossier qui semble lié à celui-ci est altéré et illisible.")
    }
    guard !links.isEmpty else {
      return Finding(
        .duplicate, .pass, code: "unique", "Aucun autre client n’a cette pièce, ce téléphone ou ces images.")
    }
    let kinds = [Mark.Kind.document, .picture, .phone].filter { kind in
      links.contains { $0.shared.contains(kind) }
    }
    // A family shares a phone, two kinds of document may share a number, and someone who was turned down may
    // come back under a new login.
    let isGrave = links.contains { other, shared in
      let isSameDocument = shared.contains(.document) && other.documentType == session.documentType
      return (isSameDocument || shared.contains(.picture)) && !closed.contains(other.status)
    }
    let cases: [JSON] = links.map {
      ["case": $0.other.id, "status": $0.other.status, "shared": $0.shared.map(\.rawValue)]
    }
    let whose = links.count == 1 ? "le dossier d’un autre client" : "\(links.count) dossiers d’autres clients"
    return Finding(
      .duplicate, isGrave ? .fail : .review, code: "same_\(kinds[0].rawValue)",
      "En commun avec \(whose) : \(kinds.compactMap { names[$0] }.joined(separator: ", ")).",
      details: ["cases": cases])
  }

  private static let closed: Set<Session.Status> = [.rejected, .cancelled, .expired]

  private static let names: [Mark.Kind: String] = [
    .document: "le numéro de la pièce", .picture: "un fichier identique", .phone: "le numéro de téléphone",
  ]
}
