import Crypto

/// Something by which one session is found from another. Only a keyed digest of it is stored in clear.
package struct Mark: Sendable, Hashable {
  package enum Kind: String, CaseIterable, Sendable {
    case document, phone, picture, device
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
  }

  package var documentType: DocumentType? { document?.type }
}
