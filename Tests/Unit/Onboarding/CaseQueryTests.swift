import JSON
import Onboarding
import Testing

struct CaseQueryTests {
  /// Digests of these words are stored, so a change here would hide every older case from a search.
  @Test(arguments: [
    ("Mohammed-Hédi BEN Khayali", ["mohamed", "hedi", "khaiali"]),
    ("Abdel Aziz Elwahmy", ["abdelaziz", "wahmi"]),
    ("D’Essai", ["desai"]), ("Ben", ["ben"]), ("عبد الله بن الخيالي", ["عبداله", "خيالي"]),
    ("أَميرة", ["اميره"]),
  ])
  func aNameIsSoughtByTheseWords(name: String, words: [String]) throws {
    #expect(try CaseQuery(typed: name.json).readings.contains(Set(words.map { IndexTerm(.name, $0) })))
  }

  @Test func eightDigitsAreACardOrAPhone() throws {
    let readings = try CaseQuery(typed: "20 123 456".json).readings
    #expect(readings == [[IndexTerm(.document, "20123456")], [IndexTerm(.phone, "+21620123456")]])
  }
}
