import Basics
import JSON
import Testing

@testable import Onboarding

struct TypedTextTests {
  @Test(arguments: [
    "04815260", "٠٤٨١٥٢٦٠", "۰۴۸۱۵۲۶۰", "04 81 52 60", "\u{200F}04815260", "04\u{A0}815\u{202F}260",
    "0481–5260",
  ])
  func cinHasOneSpelling(typed: String) throws {
    #expect(try TypedText.documentNumber(typed, of: .cin) == "04815260")
  }

  @Test(arguments: ["", "4815260", "048152601", "O4815260", "0481526²", "04815260" + " ".repeated(300) + "1"])
  func otherCINsAreRefused(typed: String) {
    #expect(throws: Form.Invalid.self) { try TypedText.documentNumber(typed, of: .cin) }
  }

  @Test func passportNumberIsInLatinCapitals() throws {
    #expect(try TypedText.documentNumber(" zx 481-526 ", of: .passport) == "ZX481526")
    #expect(throws: Form.Invalid.self) { try TypedText.documentNumber("ج481526", of: .passport) }
  }

  @Test(arguments: [
    "20 123 456", "0021620123456", "+216 20123456", "21620123456", "(+216) 20.123.456", "٢٠١٢٣٤٥٦",
    "\u{202A}+216 20 123 456\u{202C}",
  ])
  func tunisianPhoneHasOneSpelling(typed: String) throws {
    #expect(try TypedText.phone(typed) == "+21620123456")
  }

  @Test func foreignPhoneKeepsItsCountry() throws {
    #expect(try TypedText.phone("+33 (0)6 12 34 56 78") == "+33612345678")
    #expect(try TypedText.phone("21 612 345") == "+21621612345")
  }

  @Test(arguments: ["", "+", "2012345", "+216201234567", "0612345678", "+0123456789", "2012345x"])
  func otherPhonesAreRefused(typed: String) {
    #expect(throws: Form.Invalid.self) { try TypedText.phone(typed) }
  }

  @Test(arguments: [
    ("Ben Saïd", "Ben Sa\u{EF}d"), ("Ben Sai\u{308}d", "Ben Sa\u{EF}d"), ("O'Neil", "O'Neil"),
    ("بن سعيد", "بن سعيد"), ("\u{200F} بن \u{A0}سعيد\t", "بن سعيد"), ("ا\u{654}حمد", "\u{623}حمد"),
    ("a\u{200C}b", "a\u{200C}b"),
  ])
  func nameIsKeptInNFC(typed: String, kept: String) throws {
    #expect(try TypedText.line(typed.json, limit: 150)?.bytes == kept.bytes)
  }

  @Test func textThatCannotBeKeptIsRefused() {
    for typed in [
      "a\0b", "a\u{1B}b", "a\u{9F}b", "a\u{FFFF}", "x".repeated(11), "e" + "\u{301}".repeated(9999),
    ] {
      #expect(throws: Form.Invalid.self) { try TypedText.line(typed.json, limit: 10) }
    }
  }

  @Test func blankTextIsNothingAndAnAddressKeepsItsLines() throws {
    #expect(try TypedText.line(" \u{200B}\n".json, limit: 10) == nil)
    #expect(try TypedText.lines(" 1 rue  X\r\n\r\nTunis ".json, limit: 50) == "1 rue X\nTunis")
  }

  @Test func tidyingAnyTextTwiceChangesNothing() throws {
    let alphabet = Array(
      "aé ٣۴+0(\n\u{301}\u{654}\u{640}ا\u{200F}\u{200D}\u{FDFA}ß😀\u{10FFFD}".unicodeScalars)
    var random = Seeded(7)
    for _ in 0..<500 {
      let scalars = (0..<random.number(in: 0..<16)).map { _ in alphabet[random.number(in: alphabet.indices)] }
      guard let once = try TypedText.line(String(String.UnicodeScalarView(scalars)).json, limit: 99) else {
        continue
      }
      #expect(try TypedText.line(once.json, limit: 99)?.bytes == once.bytes)
    }
  }
}
