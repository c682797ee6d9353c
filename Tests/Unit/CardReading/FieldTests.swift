import CardModel
import Testing

@testable import CardReading

struct SpellingsTests {
  private func step(_ odds: [Character: Double]) -> [Double] { CardModel.alphabet.map { odds[$0] ?? 0 } }

  @Test func aDoubleLetterNeedsAGap() {
    #expect(Spellings(steps: "77_1".map { step([$0: 1]) }).likeliest.first?.symbols == "71")
    #expect(Spellings(steps: "7_71".map { step([$0: 1]) }).likeliest.first?.symbols == "771")
  }

  /// With one symbol there are few spellings, so the beam holds them all and every path can be counted.
  @Test(arguments: 0..<20 as Range<UInt64>)
  func aSpellingHasTheProbabilityOfAllItsPaths(seed: UInt64) {
    var random = Seeded(seed)
    let odds = (0..<7).map { _ in Double(random.number(in: 5..<96)) / 100 }
    var expected: [Int: Double] = [:]
    for path in 0..<1 << odds.count {
      let probability = odds.indices.reduce(1.0) { $0 * (path >> $1 & 1 == 1 ? odds[$1] : 1 - odds[$1]) }
      expected[(path & ~(path << 1)).nonzeroBitCount, default: 0] += probability
    }
    let found = Spellings(steps: odds.map { step(["7": $0, "_": 1 - $0]) }).likeliest
    for (length, probability) in expected {
      #expect(abs((found.first { $0.symbols.count == length }?.probability ?? 0) - probability) < 1e-9)
    }
  }
}

struct FieldTests {
  private func field(_ looks: [KeyValuePairs<String, Double>]) -> Field {
    var tally = Field.Tally()
    for look in looks { tally.add(look.map { .init(symbols: $0.key, probability: $0.value) }, as: \.name) }
    return tally.field(in: Box(across: 0...1, down: 0...1))
  }

  @Test func spellingsOfOneNameAreCountedTogether() {
    #expect(field([["Aعبد الله": 0.5, "Aعبدالله": 0.3, "Eعبد الله": 0.19]]).text == "عبد الله")
  }

  @Test func looksThatDisagreeGiveCandidatesAndNoText() {
    let read = field([["Bسالم": 0.99], ["Bسامي": 0.9, "Bسالم": 0.08, "Bساني": 0.002]])
    #expect(read.text == nil)
    #expect(read.candidates == ["سالم", "سامي"])
  }

  @Test func aLookThatGivesNoNameCountsAgainstTheOthers() {
    #expect(field([["Bسالم": 1], [:]]).text == nil)
    #expect(field([["Bسالم": 0.5, "Bس4لم": 0.5]]).text == nil)
  }

  @Test func aFaintDoubtAboutADigitConfirmsNoOtherNumber() {
    var tally = Field.Tally()
    let look = [("06251840", 0.93), ("06251040", 0.06)].map(Spellings.Spelling.init)
    tally.add(look, as: \.number)
    #expect(tally.field(in: Box(across: 0...1, down: 0...1)).candidates == ["04815260"])
  }

  @Test func aDoubtedFieldKeepsItsCandidates() {
    let read = field([["Bسالم": 1]]).doubted
    #expect(read.text == nil)
    #expect(read.candidates == ["سالم"])
  }
}
