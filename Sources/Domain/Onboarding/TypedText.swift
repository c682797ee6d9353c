import Basics
import JSON

/// Normalises text as people type and paste it on a phone, so that the same input always gives the same bytes.
package enum TypedText {
  /// One line in NFC, with single spaces; nil if nothing is left.
  package static func line(_ value: JSON, limit: Int) throws -> String? {
    try tidy(value, limit: limit) { $0.split(whereSeparator: \.properties.isWhitespace).joinedText(" ") }
  }

  /// The same, keeping line breaks.
  static func lines(_ value: JSON, limit: Int) throws -> String? {
    try tidy(value, limit: limit) { scalars in
      scalars.split { $0 == "\n" || $0 == "\r" }
        .map { $0.split(whereSeparator: \.properties.isWhitespace).joinedText(" ") }
        .filter { !$0.isEmpty }.joined(separator: "\n")
    }
  }

  private static func tidy(_ value: JSON, limit: Int, arrange: ([Unicode.Scalar]) -> String) throws -> String?
  {
    let raw = try value.asString()
    var tooLong: Form.Invalid { Form.Invalid("must be at most \(limit) characters") }
    // Checked first as well, so that a text which cannot fit is never tidied.
    guard raw.utf8.count <= limit * 16 else { throw tooLong }
    var text = raw
    if !isTidy(raw) {
      let scalars = Array(raw.unicodeScalars).filter { !isInvisible($0) }
      guard !scalars.contains(where: isForbidden) else {
        throw Form.Invalid("must not hold control characters")
      }
      text = arrange(scalars).composed
    }
    guard text.unicodeScalars.count <= limit else { throw tooLong }
    return text.isEmpty ? nil : text
  }

  /// Whether the text is printable ASCII with single spaces, as most is. Such text skips Unicode's slow tables.
  private static func isTidy(_ text: String) -> Bool {
    var previous: UInt8 = 0x20
    for byte in text.utf8 {
      guard (0x20..<0x7F).contains(byte), exchange(&previous, with: byte) != 0x20 || byte != 0x20 else {
        return false
      }
    }
    return previous != 0x20
  }

  /// Direction marks and zero-width spaces, which come along with a paste. Joiners shape Arabic, so they stay.
  private static func isInvisible(_ scalar: Unicode.Scalar) -> Bool {
    !scalar.isASCII
      && (scalar.properties.isBidiControl || [0x200B, 0x2060, 0xFEFF, 0xAD].contains(scalar.value))
  }

  private static func isForbidden(_ scalar: Unicode.Scalar) -> Bool {
    let isControl = scalar.value < 0x20 || (0x7F...0x9F).contains(scalar.value)
    return isControl
      ? !scalar.properties.isWhitespace : !scalar.isASCII && scalar.properties.isNoncharacterCodePoint
  }

  /// A number or a code: the digits of any script as 0 to 9, capitals, and no spaces or invisible marks.
  /// Empty, and so refused by every reader, if the text is far too long to be one.
  static func code(_ text: String) -> String {
    guard text.utf8.count <= 256 else { return "" }
    if text.utf8.allSatisfy({ (0x20..<0x7F).contains($0) }) {
      return text.bytes.filter { $0 != 0x20 }.text.uppercased()
    }
    var code = String.UnicodeScalarView()
    for scalar in text.unicodeScalars {
      let properties = scalar.properties
      if properties.numericType == .decimal, let digit = properties.numericValue {
        code.append(Unicode.Scalar(UInt8(digit) + 0x30))
      } else if !properties.isWhitespace, properties.generalCategory != .format {
        code.append(properties.generalCategory == .dashPunctuation ? "-" : scalar)
      }
    }
    return String(code).uppercased()
  }

  package static func documentNumber(_ text: String, of type: DocumentType?) throws -> String {
    let number = code(text).bytes.filter { !"-./".utf8.contains($0) }.text
    if type == .cin {
      guard number.utf8.count == 8, number.utf8.allSatisfy(\.isDigit) else {
        throw Form.Invalid("must be the 8 digits of the CIN, with any leading zero")
      }
    } else if !(4...24).contains(number.utf8.count) || !number.utf8.allSatisfy({ $0.isDigit || $0.isLetter })
    {
      throw Form.Invalid("must be 4 to 24 Latin letters and digits")
    }
    return number
  }

  /// E.164. A number with no country code is Tunisian.
  package static func phone(_ text: String) throws -> String {
    var typed = code(text)
    if typed.utf8.contains(.init(ascii: "(")) { typed.replace("(0)", with: "") }
    var digits = typed.bytes.filter { !"-./()".utf8.contains($0) }
    if digits.first == .init(ascii: "+") || digits.starts(with: "00".utf8) {
      digits.removeFirst(digits.first == .init(ascii: "+") ? 1 : 2)
    } else if digits.count == 8 {
      digits = "216".bytes + digits
    } else if !digits.starts(with: "216".utf8) {
      digits = []
    }
    let lengths = digits.starts(with: "216".utf8) ? 11...11 : 7...15
    guard lengths.contains(digits.count), digits.allSatisfy(\.isDigit), digits.first != .init(ascii: "0")
    else {
      throw Form.Invalid("must be 8 digits, or an international number starting with +")
    }
    return "+" + digits.text
  }
}

extension [ArraySlice<Unicode.Scalar>] {
  fileprivate func joinedText(_ separator: String) -> String {
    var text = Bytes()
    for word in self {
      if !text.isEmpty { text.append(text: separator) }
      for scalar in word { UTF8.encode(scalar) { text.append($0) } }
    }
    return text.text
  }
}
