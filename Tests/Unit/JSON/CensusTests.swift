import Basics
import JSON
import Testing

struct CensusTests {
  @Test(arguments: [
    ("7", 1), ("[1, 2]", 3), (#"{"a": [[0], [0]], "b": 1}"#, 7), (#""[,{""#, 1), (#"["\",[", "\\", 1]"#, 4),
  ])
  func valuesAreCountedOutsideStrings(text: String, count: Int) {
    #expect(JSON.Census(of: text.bytes).values == count)
  }

  @Test func accentsWeighTheSameHoweverTheyAreWritten() {
    func surcharge(_ text: String) -> Int { JSON.Census(of: "\"\(text)\"".bytes).weight - text.utf8.count }
    #expect(surcharge("é") == surcharge(#"\u00e9"#))
    #expect(surcharge("é") > surcharge("ee"))
  }
}
