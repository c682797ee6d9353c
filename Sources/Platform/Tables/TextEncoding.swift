import Basics
import Glibc

/// The encodings that a user can state for a text file. A raw value is the name that iconv and browsers know.
package enum TextEncoding: String, CaseIterable, Sendable {
  case utf8 = "utf-8"
  case windows1256 = "windows-1256"
  case windows1252 = "windows-1252"
  case windows1251 = "windows-1251"
  case arabicISO = "iso-8859-6"
  case latin1 = "iso-8859-1"
  case latin9 = "iso-8859-15"
  case dos = "cp850"
  case macintosh
  case utf16LE = "utf-16le"
  case utf16BE = "utf-16be"

  private static let aliases: [String: Self] = [
    "cp1256": .windows1256, "cp1252": .windows1252, "cp1251": .windows1251, "latin1": .latin1,
    "latin9": .latin9,
    "macroman": .macintosh, "utf16": .utf16LE,
  ]

  /// Case and punctuation do not matter.
  package init?(name: String) {
    func key(_ name: String) -> String { name.lowercased().filter { $0.isLetter || $0.isNumber } }
    guard let found = Self.aliases[key(name)] ?? Self.allCases.first(where: { key($0.rawValue) == key(name) })
    else { return nil }
    self = found
  }

  init?(byteOrderMarkOf bytes: Bytes) {
    let marks: [(Bytes, Self)] = [
      ([0xEF, 0xBB, 0xBF], .utf8), ([0xFF, 0xFE], .utf16LE), ([0xFE, 0xFF], .utf16BE),
    ]
    guard let mark = marks.first(where: { bytes.starts(with: $0.0) }) else { return nil }
    self = mark.1
  }

  enum Decoded {
    case whole(Bytes)
    /// The text before the first byte that is not valid in this encoding.
    case stopped(after: Bytes)
  }

  /// Converts to UTF-8.
  func decode(_ bytes: Bytes) throws -> Decoded {
    let converter = iconv_open("UTF-8", rawValue)
    guard Int(bitPattern: converter) != -1 else {
      throw Failure.system("load the C library's \(rawValue) converter")
    }
    defer { iconv_close(converter) }
    var text = Bytes()
    text.reserveCapacity(bytes.count)
    var piece = Bytes(repeating: 0, count: 64 << 10)
    return bytes.withUnsafeBytes { input in
      var source = UnsafeMutablePointer(mutating: input.baseAddress?.assumingMemoryBound(to: CChar.self))
      var unread = input.count
      while unread > 0 {
        var room = piece.count
        let isValid = piece.withUnsafeMutableBytes { output in
          var target = output.baseAddress?.assumingMemoryBound(to: CChar.self)
          return iconv(converter, &source, &unread, &target, &room) != -1 || errno == E2BIG
        }
        text += piece.dropLast(room)
        guard isValid else { return .stopped(after: text) }
      }
      return .whole(text)
    }
  }
}
