import Foundation

/// Which servers the SDK talks to: a valid chain for the host, whose leaf has one of the pinned keys.
package struct Trust: Sendable {
  /// SHA-256 digests of a SubjectPublicKeyInfo.
  let pins: [Data]
  /// In DER. With none, the system's CAs are trusted.
  let authorities: [Data]

  static let broken = KycError(
    .pinningFail,
    "The server's certificate is not trusted, or its key is not pinned. A proxy may be in the way."
  )

  init(pins: [String], certificates: Data?) throws {
    guard !pins.isEmpty else { throw KycError(.invalidInput, "pinnedSha256 needs at least one pin.") }
    self.pins = try pins.map(\.trimmed).enumerated().map { position, pin in
      // Counted from the end, since the digest may itself begin with a slash.
      guard ["sha256/", "sha256//", ""].contains(pin.dropLast(44).lowercased()),
        let digest = Data(base64Encoded: String(pin.suffix(44))), digest.count == 32
      else {
        throw KycError(
          .invalidInput, "pinnedSha256[\(position)] must be sha256/BASE64, as `vitakyc pki pin` prints it.")
      }
      return digest
    }
    authorities = try certificates.map(Self.certificates) ?? []
  }

  /// The bytes of a DER certificate that a pin is the digest of. Apple's frameworks give only the bare key.
  package static func publicKeyInfo(in certificate: Data) -> Data? {
    guard let whole = Element(certificate), var fields = Element(whole.content)?.content else { return nil }
    // The version is optional. Then come the serial, the algorithm, the issuer, the validity and the subject.
    for _ in 0..<(fields.first == 0xa0 ? 6 : 5) {
      guard let field = Element(fields) else { return nil }
      fields = fields.dropFirst(field.bytes.count)
    }
    return fields.first == 0x30 ? Element(fields).map { Data($0.bytes) } : nil
  }

  private static func certificates(in file: Data) throws -> [Data] {
    // Without its zeros, PEM in UTF-16 is PEM in ASCII.
    let blocks = Data(file.filter { $0 != 0 }).text.components(separatedBy: "-----BEGIN CERTIFICATE-----")
    let decoded = blocks.dropFirst().map { block in
      Data(base64Encoded: String(block.prefix { $0 != "-" }), options: .ignoreUnknownCharacters) ?? Data()
    }
    let found = decoded.isEmpty ? [file] : decoded
    guard found.allSatisfy({ publicKeyInfo(in: $0) != nil }) else {
      throw KycError(.invalidInput, "trustedCertificates must be whole certificates in PEM, or one in DER.")
    }
    return found
  }

  /// The DER element at the start of some bytes.
  private struct Element {
    let bytes: Data
    let content: Data

    init?(_ data: Data) {
      guard let first = data.dropFirst().first else { return nil }
      let lengthBytes = first < 0x80 ? 0 : Int(first - 0x80)
      guard lengthBytes <= 3 else { return nil }
      let length =
        first < 0x80 ? Int(first) : data.dropFirst(2).prefix(lengthBytes).reduce(0) { $0 << 8 | Int($1) }
      guard data.count >= 2 + lengthBytes + length else { return nil }
      bytes = data.prefix(2 + lengthBytes + length)
      content = bytes.suffix(length)
    }
  }
}
