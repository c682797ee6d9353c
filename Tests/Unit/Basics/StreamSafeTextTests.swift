import Basics
import JSON
import Testing

@Suite(.timeLimit(.minutes(1))) struct StreamSafeTextTests {
  private static let joiner = "\u{34F}"

  @Test(arguments: ["Ben Sai\u{308}d ".repeated(20), "مُحَمَّد ".repeated(20), "e" + "\u{301}".repeated(30)])
  func realTextIsUnchanged(text: String) { #expect(text.streamSafe.bytes == text.bytes) }

  /// U+0F73 has no combining class of its own, but decomposes into two marks that have.
  @Test(arguments: ["\u{301}", "\u{610}", "\u{F73}", "\u{1D165}"]) func runsAreCutAtThirty(mark: String) {
    let safe = ("e" + mark.repeated(61)).streamSafe
    #expect(safe.bytes == ("e" + (mark.repeated(30) + Self.joiner).repeated(2) + mark).bytes)
    #expect(safe.streamSafe.bytes == safe.bytes)
  }

  @Test func composingCutsRunsToo() {
    let composed = ("x" + "\u{301}".repeated(30) + "\u{316}").composed
    #expect(composed.bytes == ("x" + "\u{301}".repeated(30) + Self.joiner + "\u{316}").bytes)
  }

  @Test func receivedJSONIsCutAndStoredJSONIsNot() throws {
    let marks = "\u{301}".repeated(31)
    let text = "{\"\(marks)\": [\"\(marks)\"]}".bytes
    let received = try #require(JSON(received: text).members?.first)
    #expect(received.name.bytes == marks.streamSafe.bytes)
    #expect(received.value.strings.first?.bytes == marks.streamSafe.bytes)
    #expect(try JSON(parsing: text).members?.first?.name.bytes == marks.bytes)
  }
}
