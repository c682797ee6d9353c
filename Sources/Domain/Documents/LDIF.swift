import Basics

/// The directory dump in which the ICAO PKD is downloaded (RFC 2849).
enum LDIF {
  /// Document signers, under `userCertificate`, are not needed: each chip carries its own.
  private static let wanted = [
    "pkdmasterlistcontent", "cscamasterlistdata", "cacertificate", "certificaterevocationlist",
  ]

  /// The master lists, authorities and revocation lists; nil if the file is not LDIF.
  static func values(in file: Bytes) throws -> [(line: Int, value: Bytes)]? {
    guard file.first != 0x30 else { return nil }
    // LDIF is ASCII, so dropping every other byte also reads UTF-16 and byte order marks.
    var text = file.filter { (1..<0x7F).contains($0) && $0 != 0x1A }
    text = text.contains(.newline) ? text.filter { $0 != 0x0D } : text.map { $0 == 0x0D ? .newline : $0 }
    let lines = text.split(separator: .newline, omittingEmptySubsequences: false)
    guard lines.contains(where: { $0.prefix(3).text.lowercased() == "dn:" }) else { return nil }

    var values: [(line: Int, value: Bytes)] = []
    for (position, line) in lines.enumerated() where line.first?.isLetter == true {
      guard wanted.contains(line.prefix(while: \.isLetter).text.lowercased()) else { continue }
      let folded = lines[(position + 1)...].prefix { $0.first == 0x20 }
      let whole = (Bytes(line) + folded.joined()).filter { $0 > 0x20 }.drop { $0 != UInt8(ascii: ":") }
      guard whole.starts(with: "::".utf8), let value = Base64.standard.decode(whole.dropFirst(2)) else {
        throw Failure.finding("at line \(position + 1), the value is cut short or is not base64")
      }
      values.append((position + 1, value))
    }
    return values
  }
}
