import Basics
import Crypto

/// Something by which one session is found from another. Only a keyed digest of it is stored in clear.
package struct Mark: Sendable, Hashable {
  package enum Kind: String, CaseIterable, Sendable {
    case document, phone, picture, device
    /// The perceptual hash of a liveness frame.
    case frame
    /// Only for a search by staff.
    case name, birth
  }

  package let kind: Kind
  package let value: String

  package init(_ kind: Kind, _ value: String) { (self.kind, self.value) = (kind, value) }
}

extension Session {
  /// A draft has only its device's: what it holds may still be a typing slip.
  package var marks: [Mark] {
    let fingerprint = [device.fingerprint.map { Mark(.device, $0) }].compactMap { $0 }
    guard submittedAt != nil else { return fingerprint }
    let declared = [document.map { Mark(.document, $0.number) }, phone.map { Mark(.phone, $0) }]
    return declared.compactMap { $0 } + namedEvidence.map { Mark(.picture, $0.file.sha256.hex) } + fingerprint
      + frameMarks
  }

  /// What two customers should not have in common, in the order of `Mark.Kind`.
  package func marks(sharedWith other: Session) -> [Mark.Kind] {
    let shared = Set(marks).intersection(other.marks).map(\.kind)
    return owner.isExactly(other.owner) ? [] : [.document, .phone, .picture].filter(shared.contains)
  }

  /// Those by which another customer's session is found.
  package var personalMarks: [Mark] { marks.filter { $0.kind != .device && $0.kind != .frame } }

  /// Every picture that was ever submitted here.
  package var pictureMarks: [Mark] {
    (namedEvidence + earlierEvidence).map { Mark(.picture, $0.file.sha256.hex) } + frameMarks
  }

  private var frameMarks: [Mark] { (earlierSteps + steps).flatMap(\.prints).map { Mark(.frame, $0) } }

  package var documentType: DocumentType? { document?.type }
}
