import Basics

/// A text file, converted to UTF-8. A legacy encoding is never guessed, since a wrong guess garbles every word and
/// raises no error.
package struct TextFile {
  /// What is known of a file's encoding from outside. A byte order mark overrules it.
  package enum Hint: Sendable {
    case none
    /// The user says that this file is in it.
    case stated(TextEncoding)
    /// Earlier files from the same source were in it. It applies only to a file that is not UTF-8.
    case remembered(TextEncoding)
  }

  package let utf8: Bytes
  package let encoding: TextEncoding

  init(_ bytes: Bytes, hint: Hint) throws {
    let known = try TextEncoding(byteOrderMarkOf: bytes) ?? Self.encoding(of: bytes, hint: hint)
    encoding = known ?? .utf8
    switch try encoding.decode(bytes) {
    case .stopped(let text):
      throw BadFile(known.map { .notInEncoding($0) } ?? .unknownEncoding, at: Self.line(after: text[...]))
    case .whole(let decoded):
      var text = decoded[...]
      while text.starts(with: "\u{FEFF}".utf8) { text.removeFirst(3) }
      // DOS ends a file with a control-Z, and some transfers pad it with NULs.
      while text.last == 0x1A || text.last == 0 { text.removeLast() }
      if let nul = text.firstIndex(of: 0) {
        // UTF-16 without a byte order mark looks like this.
        throw BadFile(known == nil ? .unknownEncoding : .nulCharacter, at: Self.line(after: text[..<nul]))
      }
      utf8 = text.count == decoded.count ? decoded : Bytes(text)
    }
  }

  /// Nil if the file is not plainly UTF-8 and there is no hint.
  private static func encoding(of bytes: Bytes, hint: Hint) throws -> TextEncoding? {
    // Pictures and programs start with runs of NULs, which no text has.
    guard !bytes.prefix(16).holds([0, 0, 0]) else { throw BadFile(.otherFormat(.binary)) }
    switch hint {
    case .none: return startsAsUTF8(bytes) ? .utf8 : nil
    case .remembered(let encoding):
      return startsAsUTF8(bytes) || bytes.allSatisfy { (1..<0x80).contains($0) } ? .utf8 : encoding
    case .stated(let encoding):
      guard encoding == .utf8 || !startsAsUTF8(bytes) else { throw BadFile(.wouldBeGarbled(by: encoding)) }
      return encoding
    }
  }

  /// Whether the first line that is not ASCII is UTF-8. A code page would read such a line without an error.
  private static func startsAsUTF8(_ bytes: Bytes) -> Bool {
    guard let start = bytes.firstIndex(where: { $0 >= 0x80 || $0 == 0 }), bytes[start] != 0 else {
      return false
    }
    return String(validating: bytes[start...].prefix { $0 != .newline }, as: UTF8.self) != nil
  }

  private static func line(after text: ArraySlice<UInt8>) -> FilePlace {
    .line(text.count { $0 == .newline } + 1)
  }
}
