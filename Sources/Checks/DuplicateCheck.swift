import JSON
import Onboarding

/// The same document, phone or picture under another customer.
package enum DuplicateCheck {
  /// `others` are the sessions that a look-up pointed to. Each one's own record must agree.
  package static func run(_ session: Session, among others: [Session]) -> Finding {
    let own = Set(session.marks.filter { $0.kind != .device })
    let links = others.filter { !$0.owner.isExactly(session.owner) }.compactMap { other in
      var shared = Set(own.intersection(other.marks).map(\.kind))
      if other.documentType != session.documentType { shared.remove(.document) }
      return shared.isEmpty ? nil : (other: other, shared: Mark.Kind.allCases.filter(shared.contains))
    }
    guard !links.isEmpty else {
      return Finding(
        .duplicate, .pass, code: "unique", "Aucun autre client n’a cette pièce, ce téléphone ou ces images.")
    }
    let kinds = [Mark.Kind.document, .picture, .phone].filter { kind in
      links.contains { $0.shared.contains(kind) }
    }
    // A family shares a phone, and someone who was turned down may come back under a new login.
    let isGrave = links.contains { $0.shared != [.phone] && !closed.contains($0.other.status) }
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
