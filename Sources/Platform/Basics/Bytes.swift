// What every module needs and the standard library lacks: `Bytes` and its encodings, `Timestamp`,
// `CalendarDate` and `TimeZone`, Unicode normalisation, and `Failure`, the error that an operator reads.
import Glibc

@usableFromInline package typealias Bytes = [UInt8]

extension String {
  package var bytes: Bytes {
    var text = self
    return text.withUTF8 { Bytes($0) }
  }

  /// True for 1 to `limit` letters, digits, `_` and `-`: safe in a path, a header and an audit entry.
  package func isIdentifier(limit: Int = 64) -> Bool {
    (1...limit).contains(utf8.count)
      && utf8.allSatisfy { $0.isLetter || $0.isDigit || $0 == .init(ascii: "_") || $0 == .init(ascii: "-") }
  }

  /// Compares bytes. `==` would also accept another Unicode spelling of the same text.
  @inlinable package func isExactly(_ other: String) -> Bool {
    utf8.count == other.utf8.count && hasBytes(of: other)
  }

  @usableFromInline func hasBytes(of other: String) -> Bool {
    var mine = self
    var theirs = other
    return mine.withUTF8 { mine in
      theirs.withUTF8 { mine.isEmpty || memcmp(mine.baseAddress!, $0.baseAddress!, mine.count) == 0 }
    }
  }
}

extension StringProtocol {
  @inlinable package var trimmed: String {
    let start = unicodeScalars.drop { $0.properties.isWhitespace }
    guard let last = start.lastIndex(where: { !$0.properties.isWhitespace }) else { return "" }
    return String(String.UnicodeScalarView(start[...last]))
  }
}

extension Int {
  /// Reads decimal digits and nothing else; `Int(_:)` also takes a sign.
  @inlinable package init?(digits: some StringProtocol) {
    guard digits.utf8.allSatisfy({ $0.isDigit }) else { return nil }
    self.init(digits)
  }

  package func padded(to width: Int) -> String {
    let digits = String(self)
    return digits.utf8.count < width
      ? String(repeating: "0", count: width - digits.utf8.count) + digits : digits
  }
}

extension UInt8 {
  @inlinable package var isDigit: Bool { self &- 0x30 < 10 }
  @inlinable package var isLetter: Bool { (self | 0x20) &- 0x61 < 26 }
  @inlinable package static var newline: UInt8 { 0x0A }
}

extension Collection<UInt8> {
  /// The bytes as UTF-8, with U+FFFD in place of anything else.
  @inlinable package var text: String { String(decoding: self, as: UTF8.self) }

  @inlinable package var bigEndianValue: Int { reduce(0) { $0 &<< 8 | Int($1) } }

  @inlinable package var hex: String {
    String(unsafeUninitializedCapacity: count * 2) { digits in
      for (position, byte) in enumerated() {
        digits[position * 2] = byte >> 4 + (byte >> 4 < 10 ? 0x30 : 0x57)
        digits[position * 2 + 1] = byte & 15 + (byte & 15 < 10 ? 0x30 : 0x57)
      }
      return count * 2
    }
  }
}

extension Bytes {
  /// Not generic: other modules would call it unspecialised, at several microseconds for each digest.
  package init?(hex: String) {
    let digits = hex.bytes
    guard digits.count.isMultiple(of: 2) else { return nil }
    self.init(repeating: 0, count: digits.count / 2)
    for position in digits.indices {
      let digit = digits[position]
      guard digit.isDigit || (digit | 0x20) &- 0x61 < 6 else { return nil }
      self[position / 2] = self[position / 2] << 4 | (digit.isDigit ? digit - 0x30 : (digit | 0x20) - 0x57)
    }
  }

  @inlinable package mutating func append(text: consuming String) { text.withUTF8 { append(contentsOf: $0) } }

  @inlinable package mutating func append(bigEndian number: some FixedWidthInteger) {
    Swift.withUnsafeBytes(of: number.bigEndian) { append(contentsOf: $0) }
  }
}

extension ArraySlice<UInt8> {
  /// The value of 1 to 18 decimal digits, and nil for anything else.
  package var decimalValue: Int? {
    (1...18).contains(count) && allSatisfy(\.isDigit) ? reduce(0) { $0 * 10 + Int($1 - 0x30) } : nil
  }

  /// As `contains`, whose generic search is too slow for millions of lines.
  package func holds(_ part: Bytes) -> Bool { part.isEmpty || position(of: part) != nil }
}
