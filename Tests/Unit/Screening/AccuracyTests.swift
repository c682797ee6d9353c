import NameSamples
import Testing

@testable import Screening

/// A small run of what `make bench-screening` measures.
struct AccuracyTests {
  private let stock: NameStock

  init() throws { stock = try NameStock.read() }

  @Test(arguments: [true, false])
  func heldOutVariantsAreFound(withBirthDates: Bool) {
    let trial = RecallTrial(stock.halves.heldOut, count: 500, seed: 200)
    // Only the count is shown, so that a failure does not give the held-out names away.
    let missed = trial.misses(withBirthDates: withBirthDates).count
    // 96%: the measured recall, less what chance does to 500 cases.
    #expect(missed <= 20)
  }

  @Test func ordinaryCustomersAreLeftAlone() {
    var population = Population(stock, tunisian: 150, seed: 200)
    let screener = Screener([population.list])
    let flagged = population.customers(1000).count { !screener.hits(for: $0.subject).isEmpty }
    #expect(flagged <= 10)
  }

  @Test func noHeldOutNameIsAmongTheCommonOnes() {
    let common = (CommonNames.given + " " + CommonNames.families).split(whereSeparator: \.isWhitespace)
    let heldOut = stock.halves.heldOut.all.map { Spelling.comparable($0.arabic.filter { $0 != " " }) }
    #expect(Set(common.map { Spelling.comparable(String($0)) }).isDisjoint(with: heldOut))
  }
}
