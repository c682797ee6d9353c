import Basics
import Crypto
import JSON

/// EF.SOD: the issuer's signature over a hash of each data group.
package struct SecurityObject: Sendable {
  /// Real ones take 1 to 4 KiB.
  static let sizeLimit = 64 << 10
  /// The accepted content types: ICAO's, two that early passports used, and plain data, which some states still
  /// write.
  private static let contentTypes = [
    "2.23.136.1.1.1", "1.3.27.1.1.1", "1.2.528.1.1006.1.20.1", "1.2.840.113549.1.7.1",
  ]

  /// Nil if the signature is wrong.
  package let signer: Certificate?
  package let algorithm: HashAlgorithm
  private let hashes: [Int: Bytes]

  /// Reads the file with or without its outer tag, which some readers strip.
  package init(_ file: Bytes) throws(Failure) {
    guard file.count <= Self.sizeLimit else { throw .finding("it is larger than \(Self.sizeLimit) bytes") }
    let der = file.first == 0x77 ? TLV(file: file).map { Bytes($0.value) } : file
    guard let signed = der.flatMap(SignedContent.init) else {
      throw .finding("it is cut short, or is not signed data")
    }
    guard Self.contentTypes.contains(signed.type),
      let parts = TLV(file: signed.content)?.children(ifTagged: TLV.sequence), parts.count >= 3,
      let identifier = parts[1].children(ifTagged: TLV.sequence)?.first, identifier.tag == TLV.identifier,
      let entries = parts[2].children(ifTagged: TLV.sequence)
    else { throw .finding("what it signs is not a list of data groups") }
    guard let algorithm = HashAlgorithm(identifier: identifier.value) else {
      throw .finding("its hash is neither SHA-1 nor SHA-2")
    }
    var hashes: [Int: Bytes] = [:]
    for entry in entries {
      guard let pair = entry.children(ifTagged: TLV.sequence), pair.map(\.tag) == [TLV.integer, TLV.octets],
        pair[0].value.count == 1,
        hashes.updateValue(Bytes(pair[1].value), forKey: pair[0].value.bigEndianValue) == nil
      else { throw .finding("its list of data groups is damaged") }
    }
    signer = signed.signer
    self.algorithm = algorithm
    // Some issuers list the groups that they do not use, with a hash of zeros.
    self.hashes = hashes.filter { _, hash in hash.contains { $0 != 0 } }
  }

  package var groups: [Int] { hashes.keys.sorted() }

  /// The signer's names are truncated, since whoever made the certificate chose their length.
  package var signerSummary: JSON? {
    signer.map {
      [
        "subject": String($0.subject.unicodeScalars.prefix(300)),
        "issuer": String($0.issuer.unicodeScalars.prefix(300)),
        "valid_from": CalendarDate(inUTC: $0.start).description,
        "valid_until": CalendarDate(inUTC: $0.expiry).description,
      ]
    }
  }

  /// Whether the file's hash is the one signed for this data group. False for a group that is not listed.
  package func vouches(for file: Bytes, asGroup number: Int) -> Bool {
    hashes[number] == algorithm.hash(TLV(file: file).map { Bytes($0.encoded) } ?? file)
  }
}

extension MRZ {
  /// Reads the MRZ from the chip's data group 1.
  package init?(dataGroup1 file: Bytes) {
    guard file.count <= 1024,
      let zone = TLV(file: file)?.children(ifTagged: 0x61)?.first(where: { $0.tag == 0x5F1F }),
      let mrz = try? MRZ(zone.value.text)
    else { return nil }
    self = mrz
  }
}
