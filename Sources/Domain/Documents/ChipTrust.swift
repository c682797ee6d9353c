import Basics
import Crypto

/// The country signing authorities (CSCAs) that the bank trusts, and what they have revoked.
package struct ChipTrust: Sendable {
  package enum Standing: String, Sendable {
    case trusted
    case unknownIssuer = "unknown_issuer"
    case revoked = "signer_revoked"
    /// The signer or its authority is past its last day, or before its first.
    case outOfDate = "signer_expired"
    /// One state's authority signed another's document.
    case otherCountry = "issuer_mismatch"
  }

  /// Key usages that rule out a document signer: a CSCA also certifies list signers and TLS peers.
  private static let otherUses = [
    "2.23.136.1.1.3", "2.23.136.1.1.8", "1.3.6.1.5.5.7.3.1", "1.3.6.1.5.5.7.3.2",
  ]

  private let authorities: [Certificate]
  private let revocations: [RevocationList]
  /// A digest of the set, in hex. It does not depend on the files' order, names or formats.
  package let version: String

  /// One for each master list that was left out of a PKD file.
  package private(set) var warnings: [String] = []

  package var count: Int { authorities.count }

  package init() { self.init(TrustFiles()) }

  /// Each file is PEM, DER, a `.p7b`, a master list or the ICAO PKD's LDIF, whatever its name says.
  package init(files: [(name: String, bytes: Bytes)]) throws {
    var found = TrustFiles()
    var warnings: [String] = []
    for (name, bytes) in files {
      do {
        warnings += try found.add(bytes).map { "a master list of \(name) is left out: \($0)" }
      } catch {
        throw Failure.finding("\(name) cannot be loaded as CSCA certificates: \(error)")
      }
    }
    self.init(found)
    self.warnings = warnings
  }

  private init(_ found: TrustFiles) {
    authorities = Array(found.authorities.values)
    revocations = Array(found.revocations.values)
    let digests = (Array(found.authorities.keys) + found.revocations.keys).map(\.hex).sorted()
    version = Digest.sha256(digests.joined(separator: "\n").bytes).hex
  }

  /// ICAO's path has one link, so it is checked here; OpenSSL's own check refuses the explicit curve
  /// parameters that ICAO requires. `state` is the issuer that the document names.
  package func standing(of signer: Certificate, state: String?, on day: CalendarDate) -> Standing {
    var issuers = authorities.filter(signer.isIssued)
    guard !issuers.isEmpty, !signer.extendedUses.contains(where: Self.otherUses.contains) else {
      return .unknownIssuer
    }
    // A CSCA signs its revocation list with its newest key, which may not be the one that signed the
    // certificate.
    if revocations.contains(where: { $0.names(signer) && authorities.contains(where: $0.isSigned) }) {
      return .revoked
    }
    if let country = state.flatMap(Country.alpha2) {
      issuers.removeAll { !Country.isSame(inCertificate: $0.country ?? country, as: country) }
      guard !issuers.isEmpty else { return .otherCountry }
    }
    func isCurrent(_ certificate: Certificate) -> Bool {
      CalendarDate(inUTC: certificate.start) <= day && day <= CalendarDate(inUTC: certificate.expiry)
    }
    return isCurrent(signer) && issuers.contains(where: isCurrent) ? .trusted : .outOfDate
  }
}
