import Basics
import Documents
import Testing

@testable import MRZReading

struct MRZReadingTests {
  /// ICAO 9303's specimen.
  private let passport = [
    "P<UTOERIKSSON<<ANNA<MARIA<<<<<<<<<<<<<<<<<<<", "L898902C36UTO7408122F1204159ZE184226B<<<<<10",
  ]

  /// Each character is seen clearly, except at the positions that have other candidates.
  private func reading(_ lines: [String], doubts: [Int: String] = [:]) -> MRZReading {
    let text = lines.joined().bytes
    return MRZReading(likeliest: text, lineLength: lines[0].count) { position, allowed in
      (doubts[position]?.bytes ?? [text[position]]).filter(allowed.contains)
    }
  }

  @Test func theCheckDigitsSettleADoubtThatTheyGuard() {
    let settled = reading(passport, doubts: [45: "B8", 49: "O0"])
    #expect(settled.lines == passport && settled.isValid && settled.corrected == 2)
  }

  @Test func aLetterIsNoCandidateInADate() {
    #expect(reading(passport, doubts: [59: "O0"]).corrected == 0)
  }

  @Test(arguments: [[6: "RP"], [44: "L1"], [45: ""], [44: "LE", 45: "8B", 46: "93", 47: "8B", 48: "93"]])
  func aDoubtStaysWithoutOneSureSpelling(doubts: [Int: String]) {
    let unsure = reading(passport, doubts: doubts)
    #expect(!unsure.isCertain && unsure.lines.joined().count { $0 == "?" } == doubts.count)
  }

  @Test func aMisprintIsReadAsPrinted() {
    let lines = [passport[0], String(passport[1].dropLast()) + "7"]
    #expect(reading(lines).lines == lines && reading(lines).isCertain && !reading(lines).isValid)
  }

  @Test func aSpoiltFillerIsReadOnlyWhereNoLetterCanStand() {
    #expect(reading(passport, doubts: [28: ""]).isValid)
    #expect(!reading(passport, doubts: [27: ""]).isCertain)
  }

  @Test func aPassportCutToACardsLengthIsNotRead() {
    #expect(reading(passport.map { String($0.prefix(36)) }).lines.isEmpty)
  }

  @Test(arguments: [
    ("I", 90, [5..<37, 38..<45, 48..<60]), ("I", 72, [36..<46, 49..<56, 57..<72]),
    ("P", 88, [44..<54, 57..<64, 65..<88]), ("V", 88, [44..<54, 57..<64, 65..<72]),
  ])
  func theGridKnowsWhatCheckDigitsGuard(kind: String, size: Int, guarded: [Range<Int>]) throws {
    let grid = try #require(MRZGrid(like: String(repeating: kind, count: size).bytes))
    #expect((0..<size).filter(grid.isGuarded) == Array(guarded.joined()))
  }
}
