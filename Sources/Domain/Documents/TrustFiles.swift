import Basics
import Crypto

/// Gathers authorities and revocation lists from the files in which states and ICAO publish them.
struct TrustFiles {
  private static let masterListType = "2.23.136.1.1.2"

  private(set) var authorities: [Digest: Certificate] = [:]
  private(set) var revocations: [Digest: RevocationList] = [:]

  /// Returns why each master list that it skips is skipped: one state's must not cost the bank all the others.
  mutating func add(_ file: Bytes) throws -> [String] {
    var count = 0
    var skipped: [String] = []
    if let entries = try LDIF.values(in: file) {
      for entry in entries {
        do {
          count += try add(item: entry.value)
        } catch {
          let cause = "at line \(entry.line), \(error)"
          // Anything else may be a list of revocations, or the end of a file that was cut short.
          guard SignedContent(entry.value)?.type == Self.masterListType else { throw Failure.finding(cause) }
          skipped.append(cause)
        }
      }
    } else {
      let items = try PKIFile.items(in: file)
      guard !items.isEmpty else {
        throw Failure.finding(
          file.starts(with: "PK".utf8)
            ? "it is a zip archive; unpack it first"
            : "it is empty, cut short, or not PEM, DER, a .p7b, a master list or LDIF")
      }
      for item in items { count += try add(item: item) }
    }
    guard count > 0 else {
      throw Failure.finding(
        skipped.first ?? "it holds no authority and no revocation list; a document signer is not a CSCA")
    }
    return skipped
  }

  /// Returns how many authorities and revocation lists the item holds.
  private mutating func add(item: Bytes) throws -> Int {
    if let signed = SignedContent(item), !signed.content.isEmpty { return try add(masterList: signed) }
    let file = try PKIFile(item)
    for list in file.revocationLists { revocations[.sha256(list.pem)] = list }
    return file.certificates.count { add(ifAuthority: $0) } + file.revocationLists.count
  }

  /// The signature shows only that the list is intact. The bank vouches for its origin by loading it.
  private mutating func add(masterList list: SignedContent) throws -> Int {
    guard list.type == Self.masterListType else {
      throw Failure.finding("it is signed data, but no master list")
    }
    guard list.signer != nil else { throw Failure.finding("the master list's signature is wrong") }
    guard let parts = TLV(file: list.content)?.children(ifTagged: TLV.sequence), parts.count == 2,
      let members = parts[1].children(ifTagged: TLV.set)
    else { throw Failure.finding("the master list is not a set of certificates") }
    // Lists repeat one another, and decoding is the slow part. One state's malformed certificate must not
    // cost the bank all the others: it is left out, and its documents go to review.
    return members.map { Bytes($0.encoded) }.count { der in
      authorities[.sha256(der)] != nil || Certificate(der: der).map { add(ifAuthority: $0) } == true
    }
  }

  /// Some early CSCA certificates lack the CA flag.
  private mutating func add(ifAuthority certificate: Certificate) -> Bool {
    guard certificate.isAuthority || certificate.isSelfIssued else { return false }
    authorities[certificate.fingerprint] = certificate
    return true
  }
}
