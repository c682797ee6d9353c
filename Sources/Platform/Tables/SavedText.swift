import Basics

/// A text file in whichever encoding a French or Arabic Windows gave it, as UTF-8.
package struct SavedText {
  package let utf8: Bytes
  package let encoding: String

  init(_ bytes: Bytes) throws {
    let (decoded, encoding) = try Self.decode(bytes)
    // DOS ends a file with a control-Z, and some transfers pad it.
    var text = decoded[...]
    while text.starts(with: [0xEF, 0xBB, 0xBF]) { text.removeFirst(3) }
    while text.last == 0x1A || text.last == 0 { text.removeLast() }
    if let nul = text.firstIndex(of: 0) {
      throw BadFile(
        "it holds a NUL character, so it is damaged or is not text", at: Self.place(of: nul, in: decoded))
    }
    (utf8, self.encoding) = (text.count == decoded.count ? decoded : Bytes(text), encoding)
  }

  private static let binary = BadFile(
    "it is not XML, XLSX or CSV; save it as one of those", kind: .unsupported)

  private static func decode(_ bytes: Bytes) throws -> (Bytes, String) {
    // The high byte of a Latin or an Arabic letter is 0 or 6.
    let sample = bytes.prefix(512)
    let highs = [0, 1].map { side in sample.indices.count { $0 % 2 == side && [0, 6].contains(sample[$0]) } }
    let isLittleEndian = bytes.starts(with: [0xFF, 0xFE]) || highs[1] * 4 > sample.count
    if isLittleEndian || bytes.starts(with: [0xFE, 0xFF]) || highs[0] * 4 > sample.count {
      let (high, low) = isLittleEndian ? (1, 0) : (0, 1)
      let units = stride(from: 0, to: bytes.count - 1, by: 2).lazy.map {
        UInt16(bytes[$0 + high]) << 8 | UInt16(bytes[$0 + low])
      }
      var utf8 = Bytes()
      let failed = transcode(units.makeIterator(), from: UTF16.self, to: UTF8.self, stoppingOnError: true) {
        utf8.append($0)
      }
      guard !failed, bytes.count.isMultiple(of: 2) else {
        throw BadFile("its UTF-16 is damaged or cut short; copy it again")
      }
      return (utf8, "UTF-16")
    }
    guard !sample.prefix(16).contains(0) else { throw binary }
    guard try !isUTF8(bytes) else { return (bytes, "UTF-8") }
    let isArabic = try isArabic(bytes)
    let upperHalf = (isArabic ? windows1256 : windows1252).unicodeScalars.map { String($0).bytes }
    var utf8 = Bytes()
    for byte in bytes { if byte < 0x80 { utf8.append(byte) } else { utf8 += upperHalf[Int(byte) - 0x80] } }
    return (utf8, isArabic ? "Windows-1256" : "Windows-1252")
  }

  /// Throws if some lines are UTF-8 and others are not: either reading would garble a name.
  private static func isUTF8(_ bytes: Bytes) throws -> Bool {
    guard String(validating: bytes, as: UTF8.self) == nil else { return true }
    var (sound, faults, first) = (0, 0, Int?.none)
    var rest = bytes[...]
    while let start = rest.firstIndex(where: { $0 >= 0x80 }) {
      let line = rest[start...].prefix { $0 != .newline }
      if String(validating: line, as: UTF8.self) != nil {
        sound += 1
      } else {
        (faults, first) = (faults + 1, first ?? start)
      }
      rest = rest[line.endIndex...]
    }
    guard sound * 20 <= faults, !bytes.starts(with: [0xEF, 0xBB, 0xBF]) else {
      throw BadFile(
        "this line is not UTF-8, though others are; retype it", at: place(of: first ?? 0, in: bytes))
    }
    return false
  }

  /// An Arabic word is all upper-half bytes, while a French one has a few among plain letters. The two code
  /// pages agree on French small letters, so those say nothing.
  private static func isArabic(_ bytes: Bytes) throws -> Bool {
    let arabic = windows1256.unicodeScalars.map { (0x621...0x652).contains($0.value) }
    var (arabicWords, latinWords, rest) = (0, 0, bytes[...])
    while let start = rest.firstIndex(where: { $0.isLetter || $0 >= 0x80 }) {
      let word = rest[start...].prefix { $0.isLetter || $0 >= 0x80 }
      rest = rest[word.endIndex...]
      let count = word.count { $0 >= 0x80 && arabic[Int($0) - 0x80] }
      if word.contains(where: \.isLetter) {
        latinWords += min(1, count)
      } else if count > 1 {
        arabicWords += 1
      }
      // Where the code pages of DOS and of the old Macintosh put an e with an accent.
      if let odd = word.dropFirst().firstIndex(where: { [0x82, 0x8A, 0x8E, 0x8F].contains($0) }),
        (0x61...0x7A).contains(word[odd - 1])
      {
        throw BadFile(
          "it is in a DOS or Macintosh encoding; save it as CSV UTF-8", at: place(of: odd, in: bytes))
      }
    }
    return arabicWords > latinWords
  }

  private static func place(of position: Int, in bytes: Bytes) -> String {
    "line \(bytes[..<position].count { $0 == .newline } + 1)"
  }

  // Bytes 0x80 to 0xFF. The C library has these too, but loads them from files that a small system lacks.

  private static let windows1252 = """
    €\u{FFFD}‚ƒ„…†‡ˆ‰Š‹Œ\u{FFFD}Ž\u{FFFD}\u{FFFD}‘’“”•–—˜™š›œ\u{FFFD}žŸ\u{A0}¡¢£¤¥¦§¨©ª«¬\u{AD}®¯°±²\
    ³´µ¶·¸¹º»¼½¾¿ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖ×ØÙÚÛÜÝÞßàáâãäåæçèéêëìíîïðñòóôõö÷øùúûüýþÿ
    """

  private static let windows1256 = """
    €\u{67E}‚ƒ„…†‡ˆ‰\u{679}‹Œ\u{686}\u{698}\u{688}\u{6AF}‘’“”•–—\u{6A9}™\u{691}›œ\u{200C}\u{200D}\
    \u{6BA}\u{A0}\u{60C}¢£¤¥¦§¨©\u{6BE}«¬\u{AD}®¯°±²³´µ¶·¸¹\u{61B}»¼½¾\u{61F}\u{6C1}\u{621}\u{622}\
    \u{623}\u{624}\u{625}\u{626}\u{627}\u{628}\u{629}\u{62A}\u{62B}\u{62C}\u{62D}\u{62E}\u{62F}\
    \u{630}\u{631}\u{632}\u{633}\u{634}\u{635}\u{636}×\u{637}\u{638}\u{639}\u{63A}\u{640}\u{641}\
    \u{642}\u{643}à\u{644}â\u{645}\u{646}\u{647}\u{648}çèéêë\u{649}\u{64A}îï\u{64B}\u{64C}\u{64D}\
    \u{64E}ô\u{64F}\u{650}÷\u{651}ù\u{652}ûü\u{200E}\u{200F}\u{6D2}
    """
}
