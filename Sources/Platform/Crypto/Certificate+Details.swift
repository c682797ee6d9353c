import Basics
import COpenSSL

/// What is needed to judge a certificate outside OpenSSL's chain check, which refuses explicit curves.
extension Certificate {
  package convenience init?(der: Bytes) { self.init(taking: reading(der) { d2i_X509_bio($0, nil) }) }

  package var fingerprint: Digest { .sha256(der) }
  package var country: String? { subjectPart(NID_countryName)?.uppercased() }

  /// Compares names only, and checks no signature.
  package var isSelfIssued: Bool {
    X509_NAME_cmp(X509_get_issuer_name(handle), X509_get_subject_name(handle)) == 0
  }

  /// The extended key usages, dotted.
  package var extendedUses: [String] {
    let uses = extended_uses(handle)
    defer {
      EXTENDED_KEY_USAGE_free(uses)
      ERR_clear_error()
    }
    return (0..<max(0, uses_count(uses))).map { dotted(use_at(uses, $0)) }
  }
}

extension RevocationList {
  /// Says nothing of who signed the list.
  package func names(_ certificate: Certificate) -> Bool {
    X509_CRL_get0_by_cert(handle, nil, certificate.handle) == 1
  }
}

extension PKIFile {
  /// The DER items of a file, out of whatever wrapping they came in.
  package static func items(in file: Bytes) throws -> [Bytes] {
    try Armor.items(in: file).compactMap { item in if case .der(let der) = item { der } else { nil } }
  }
}
