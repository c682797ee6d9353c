import Checks
import JSON
import NameSamples
import Testing

/// The rule for names, on cards that were read without error. docs/figures.md has what this prints.
struct CardNameAccuracyTests {
  private static let people = 2000

  private struct Shares: CustomStringConvertible {
    var agreements: [CardAgreement] = []

    subscript(agreement: CardAgreement) -> Double {
      Double(agreements.count { $0 == agreement }) / Double(agreements.count)
    }

    var description: String {
      CardAgreement.allCases.map { kind in "\(agreements.count { $0 == kind }) \(kind)" }.joined(
        separator: ", ")
    }
  }

  /// Each person types a French spelling of their name, an English one, and then another person's given or family name.
  private func trial(on stock: NameStock) throws -> (french: Shares, english: Shares, other: Shares) {
    var random = Seeded(7)
    var french = Shares()
    var english = Shares()
    var other = Shares()
    for number in 0..<Self.people {
      let givenNames = number.isMultiple(of: 2) ? stock.men : stock.women
      let given = givenNames.shuffled(using: &random)
      let family = stock.families.shuffled(using: &random)
      let card = try Card.front(["given_name": sure(given[0].arabic), "family_name": sure(family[0].arabic)])
      func agreement(_ given: [String], _ family: [String]) throws -> CardAgreement {
        CardNameAgreement.of(
          given: given.randomElement(using: &random), family: family.randomElement(using: &random),
          with: try #require(card.document)
        ).worst
      }
      french.agreements.append(try agreement(given[0].french, family[0].french))
      english.agreements.append(try agreement(given[0].english, family[0].english))
      let changesGiven = number % 4 < 2
      other.agreements.append(
        try agreement(given[changesGiven ? 1 : 0].french, family[changesGiven ? 0 : 1].french))
    }
    return (french, english, other)
  }

  @Test(arguments: ["tuning", "held-out"]) func honestNamesPassAndOthersAreFlagged(half: String) throws {
    let halves = try NameStock.read().halves
    let found = try trial(on: half == "tuning" ? halves.tuning : halves.heldOut)
    print("Card names, \(half): French \(found.french); English \(found.english); another's \(found.other)")
    #expect(found.french[.same] >= 0.95 && found.french[.different] <= 0.005)
    #expect(found.other[.same] <= 0.01)
  }
}
