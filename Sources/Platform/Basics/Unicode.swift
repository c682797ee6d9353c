import CUTF8Proc
import Glibc

extension String {
  /// The same text in Normalization Form C, once it is `streamSafe`.
  package var composed: String {
    guard !utf8.allSatisfy({ $0 < 0x80 }) else { return self }
    return streamSafe.mapped(UTF8PROC_STABLE.rawValue | UTF8PROC_COMPOSE.rawValue)
  }

  /// The text in lower case, with compatibility forms resolved and every accent and vowel mark removed.
  package var withoutMarksOrCase: String {
    mapped(
      UTF8PROC_DECOMPOSE.rawValue | UTF8PROC_COMPAT.rawValue | UTF8PROC_STRIPMARK.rawValue
        | UTF8PROC_CASEFOLD.rawValue)
  }

  private func mapped(_ options: UInt32) -> String {
    var output: UnsafeMutablePointer<UInt8>?
    let count = utf8proc_map(self, utf8.count, &output, utf8proc_option_t(options))
    defer { free(output) }
    precondition(count >= 0, "a String is valid UTF-8, so only memory can have failed")
    return UnsafeBufferPointer(start: output, count: count).text
  }

  /// Reads a text file as editors save it: UTF-8, or UTF-16 if its byte order mark says so, with any line
  /// ends. Nil for anything else, since a wrong guess would garble the text with no error.
  package init?(savedFile bytes: Bytes) {
    let isLittleEndian = bytes.starts(with: [0xFF, 0xFE])
    let decoded: String?
    if isLittleEndian || bytes.starts(with: [0xFE, 0xFF]) {
      guard bytes.count.isMultiple(of: 2) else { return nil }
      let units = stride(from: 0, to: bytes.count, by: 2).map { UInt16(bytes[$0...$0 + 1].bigEndianValue) }
      decoded = String(validating: isLittleEndian ? units.map(\.byteSwapped) : units, as: UTF16.self)
    } else {
      decoded = String(validating: bytes, as: UTF8.self)
    }
    // UTF-16 without its mark, and UTF-32, can decode with no error, but are then full of NULs.
    guard let decoded, !decoded.utf8.contains(0) else { return nil }
    let scalars = decoded.unicodeScalars.drop { $0 == "\u{FEFF}" }
    self.init(String(String.UnicodeScalarView(scalars)).map { $0 == "\r\n" || $0 == "\r" ? "\n" : $0 })
  }

  /// The candidate that this is most likely a misspelling of.
  package func nearest(among candidates: [String]) -> String? {
    let scored = candidates.map { (candidate: $0, distance: lowercased().editDistance(to: $0.lowercased())) }
    guard let best = scored.min(by: { $0.distance < $1.distance }) else { return nil }
    return best.distance <= Swift.max(2, best.candidate.count / 2) ? best.candidate : nil
  }

  package func editDistance(to other: String) -> Int {
    var row = Array(0...other.count)
    for (line, mine) in enumerated() {
      var next = [line + 1]
      for (column, theirs) in other.enumerated() {
        next.append(Swift.min(next[column] + 1, row[column + 1] + 1, row[column] + (mine == theirs ? 0 : 1)))
      }
      row = next
    }
    return row[other.count]
  }
}
