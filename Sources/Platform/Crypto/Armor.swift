import Basics

/// One item of a PKI file, with its PEM or base64 wrapping removed.
enum Armor {
  case der(Bytes)
  /// A key in OpenSSL's older form, whose cipher is named in the PEM headers.
  case encryptedPEM(Bytes)

  /// Takes DER, PEM or bare base64. Labels are ignored, since Windows calls a `.p7b` a `CERTIFICATE` too.
  static func items(in file: Bytes) throws -> [Armor] {
    if let pieces = pieces(ofDER: file[...]) { return pieces.map(der) }
    // PEM is ASCII, so this undoes UTF-16, byte order marks, and the quoting and hard spaces of an e-mail.
    let text = file.filter { (1..<0x7F).contains($0) && $0 != 0x1A && $0 != .init(ascii: ">") }
      .map { $0 == 0x0D ? .newline : $0 }.text
    let blocks = text.split(separator: "-----BEGIN ", omittingEmptySubsequences: false).dropFirst()
    guard blocks.isEmpty else { return try blocks.compactMap(item) }
    return Base64.decodeAnySpelling(text).flatMap { pieces(ofDER: $0[...]) }?.map(der) ?? []
  }

  private static func item(inBlock block: Substring) throws -> Armor? {
    let parts = block.split(separator: "-----", maxSplits: 2, omittingEmptySubsequences: false)
    let label = parts[0].prefix(40).prefix { !$0.isNewline }
    guard !label.hasSuffix("PARAMETERS"), !label.hasPrefix("PGP") else { return nil }
    guard parts.count == 3, parts[2].hasPrefix("END") else {
      throw Failure.finding("its \(label) block is cut short")
    }
    let lines = parts[1].split(whereSeparator: \.isNewline).map(\.trimmed)
    guard let content = Base64.decodeAnySpelling(lines.filter { !$0.contains(":") }.joined()) else {
      throw Failure.finding("its \(label) block is damaged")
    }
    guard let cipher = lines.first(where: { $0.hasPrefix("DEK-Info:") }) else { return .der(content) }
    let body = Base64.standard.encode(content).bytes
    let rows = stride(from: 0, to: body.count, by: 64).map { body[$0...].prefix(64).text }
    let clean = ["-----BEGIN \(label)-----", "Proc-Type: 4,ENCRYPTED", cipher, ""] + rows
    return .encryptedPEM((clean + ["-----END \(label)-----\n"]).joined(separator: "\n").bytes)
  }

  /// The ASN.1 sequences that make up the whole of a file; nil if it is anything else.
  private static func pieces(ofDER file: ArraySlice<UInt8>) -> [Bytes]? {
    var rest = file
    var pieces: [Bytes] = []
    while rest.first == 0x30, let size = rest.dropFirst().first {
      // Some tools write a .pfx or a .p7b with no length, to the end of the file.
      guard size != 0x80 else { return pieces + [Bytes(rest)] }
      let digits = size < 0x80 ? 0 : Int(size & 0x7F)
      guard digits <= 4 else { return nil }
      let length = 2 + digits + (digits == 0 ? Int(size) : rest.dropFirst(2).prefix(digits).bigEndianValue)
      guard length <= rest.count else { return nil }
      pieces.append(Bytes(rest.prefix(length)))
      rest = rest.dropFirst(length)
    }
    return !pieces.isEmpty && rest.allSatisfy { $0 <= 0x20 } ? pieces : nil
  }
}
