import Basics
import NameSamples
import Testing

@testable import Screening

struct ListIndexTests {
  private let stock: NameStock

  init() throws { stock = try NameStock.read() }

  private func summary(_ hits: [Hit]) -> [String] { hits.map { "\($0.person.reference) \($0.score)" } }

  @Test func aPackedPersonOrWordComesBackWhole() {
    var people = Population(stock, tunisian: 50, otherArab: 50, seed: 1).people
    var packed = PackedPeople()
    for number in people.indices {
      people[number].remarks = "é\(number) ".repeated(number % 7)
      packed.append(people[number])
    }
    for (number, person) in people.enumerated() {
      var found = packed.withoutRemarks(number)
      found.remarks = packed.remarks(of: number)
      #expect(found == person)
      for word in Name.forms(of: person.names[0]).flatMap(\.parts).map(\.word) {
        var bytes: Bytes = [0xFF]
        word.pack(into: &bytes)
        #expect(Word(packedIn: bytes, at: 1) == word)
      }
    }
  }

  @Test func neitherSplittingAListNorRememberingEarlierSearchesChangesAHit() {
    var population = Population(stock, tunisian: 300, otherArab: 100, seed: 2)
    let whole = Screener([population.list])
    let halves = Screener(
      [population.people.prefix(150), population.people.dropFirst(150)].map {
        WatchList(name: "s", kind: .sanctions, version: "", people: Array($0))
      })
    let remembering = halves.remembering
    var count = 0
    for customer in population.customers(200) {
      let subject = Subject(names: customer.subject.names)
      let expected = summary(whole.hits(for: subject))
      #expect(summary(remembering.hits(for: subject)) == expected)
      count += expected.count
    }
    #expect(count > 5)
  }

  @Test func aVersionIsRefusedOnlyIfItGrowsPastTheRoomThatIsLeft() throws {
    let list = ListImport(name: "s", people: Population(stock, tunisian: 100, seed: 3).people)
    let size = try list.size(beside: 0, replacing: 0)
    let most = WatchList.mostMemory
    #expect(try list.size(beside: most - size, replacing: 0) == size)
    #expect(try list.size(beside: 2 * most, replacing: size) == size)
    #expect(throws: ListImport.Refusal.tooLargeTogether(othersMebibytes: 511)) {
      try list.size(beside: most - size + 1, replacing: size - 1)
    }
  }
}
