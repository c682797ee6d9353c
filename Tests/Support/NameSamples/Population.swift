import Basics
import Screening

/// Ordinary customers and listed people, drawn apart from each other, so that every hit is a false one.
package struct Population {
  package struct Customer {
    package let subject: Subject
    /// A listed person has the very same given and family names, which no matcher could tell apart.
    package let hasNamesake: Bool
  }

  package private(set) var people: [ListedPerson] = []
  private var listedNames: Set<[String]> = []
  private let stock: NameStock
  private var random: Seeded

  /// `foreign` people have names of invented syllables, which give the index a world list's many words.
  package init(_ stock: NameStock, tunisian: Int, otherArab: Int = 0, foreign: Int = 0, seed: UInt64) {
    self.stock = stock
    random = Seeded(seed)
    for _ in 0..<tunisian { addTunisian() }
    for _ in 0..<otherArab { addOtherArab() }
    for _ in 0..<foreign {
      let words = (0..<random.number(in: 2..<4)).map { _ in inventedWord() }
      add([words.joined(separator: " ")], yearAlonePercent: 30)
    }
  }

  package var list: WatchList { WatchList(name: "s", kind: .sanctions, version: "", people: people) }

  /// Spelled in French, and for half of them in Arabic too.
  package mutating func customers(_ count: Int) -> [Customer] {
    (0..<count).map { _ in
      let (given, family) = tunisianName(isWoman: random.chance(50))
      var names = [(given.map { random.pick($0.french) }.joined(separator: " "), random.pick(family.french))]
      if random.chance(50) { names.append((given.map(\.arabic).joined(separator: " "), family.arabic)) }
      return Customer(
        subject: Subject(
          names: names, birthDate: random.birthDate(),
          documentNumber: random.number(in: 0..<15_000_000).padded(to: 8), documentIsCIN: true),
        hasNamesake: listedNames.contains((given + [family]).map(\.arabic)))
    }
  }

  /// One man in six has Mohamed as his name or the first of two, and one family in 35 is Trabelsi.
  private mutating func tunisianName(isWoman: Bool) -> (given: [SampleName], family: SampleName) {
    let given = isWoman ? random.pick(stock.women, offset: 8) : random.pick(stock.men, offset: 3)
    let isDouble = !isWoman && given != stock.men[0] && random.chance(10)
    return (isDouble ? [stock.men[0], given] : [given], random.pick(stock.families, offset: 11))
  }

  /// As on the national list: a chain of fathers, a whole birth date and a masked CIN.
  private mutating func addTunisian() {
    let isWoman = random.chance(10)
    let isArabic = random.chance(30)
    let (given, family) = tunisianName(isWoman: isWoman)
    listedNames.insert((given + [family]).map(\.arabic))
    func spell(_ name: SampleName) -> String { isArabic ? name.arabic : random.pick(name.french) }
    var words = given.map(spell)
    for _ in 0..<2 {
      let father = random.pick(stock.men, offset: 3)
      words += [isArabic ? "بن" : "Ben", spell(father)]
    }
    add([(words + [spell(family)]).joined(separator: " ")], yearAlonePercent: 0)
    people[people.count - 1].documents = ["*****" + random.number(in: 0..<1000).padded(to: 3)]
  }

  /// As on the UN's list: three or four names in English, the same in Arabic, and a shorter alias.
  private mutating func addOtherArab() {
    var names = (0..<random.number(in: 2..<4)).map { _ in
      random.chance(60) ? random.pick(stock.men, offset: 3) : random.pick(stock.easternMen)
    }
    names.append(random.pick(stock.easternFamilies))
    let english = names.map { random.pick($0.english) }
    let spellings = [english, names.map(\.arabic), [english[0], english[english.count - 1]]]
    add(spellings.map { $0.joined(separator: " ") }, yearAlonePercent: 30)
  }

  private mutating func inventedWord() -> String {
    (0..<random.number(in: 2..<5)).map { _ in
      random.pick(Self.onsets) + random.pick(Self.rhymes)
    }.joined()
  }

  private static let onsets = "b ch d f g h j k l m n p r s t v z".split(separator: " ").map(String.init)
  private static let rhymes = "a e i o u a o an er ov".split(separator: " ").map(String.init)

  private mutating func add(_ names: [String], yearAlonePercent: Int) {
    var person = ListedPerson(reference: "\(people.count)", names: names)
    let birth = random.birthDate()
    person.births = [random.chance(yearAlonePercent) ? wholeYear(birth.year) : birth...birth]
    people.append(person)
  }
}
