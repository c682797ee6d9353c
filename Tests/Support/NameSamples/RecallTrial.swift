import Basics
import Screening

/// Listed people who each apply under another spelling of their name. Every name is as likely as any other.
package struct RecallTrial {
  /// What differs, beside the spelling of each word.
  package enum Variation: String, CaseIterable {
    case spelling, script, chain, bareChain, order, married, joined, secondName, slip, alias
  }

  package struct Case {
    package let variation: Variation
    package let listed: ListedPerson
    package let customer: Subject
  }

  package private(set) var cases: [Case] = []
  private let stock: NameStock
  private var random: Seeded

  package init(_ stock: NameStock, count: Int, seed: UInt64) {
    self.stock = stock
    random = Seeded(seed)
    for number in 0..<count {
      let variation = Variation.allCases[number % Variation.allCases.count]
      let (names, given, family) = names(variation)
      var listed = ListedPerson(reference: "\(number)", names: names)
      let birth = random.birthDate()
      listed.births = listedBirths(birth)
      cases.append(
        Case(
          variation: variation, listed: listed, customer: Subject(names: [(given, family)], birthDate: birth))
      )
    }
  }

  /// The cases whose own entry is not among the hits.
  package func misses(withBirthDates: Bool) -> [Case] {
    let screener = Screener([WatchList(name: "s", kind: .sanctions, version: "", people: cases.map(\.listed))]
    )
    return cases.filter { item in
      let subject = withBirthDates ? item.customer : Subject(names: item.customer.names)
      return !screener.hits(for: subject).contains { $0.person.reference == item.listed.reference }
    }
  }

  private mutating func names(_ variation: Variation) -> (listed: [String], given: String, family: String) {
    let men = stock.men + stock.easternMen
    let families = stock.families + stock.easternFamilies
    let isWoman = variation == .married || (![.joined, .secondName].contains(variation) && random.chance(25))
    let isArabic = variation == .script || (variation != .spelling && random.chance(30))
    func spell(_ names: [SampleName]) -> (listed: String, typed: String) {
      let name = random.pick(names)
      let latin = name.french + name.english
      let listed = isArabic ? name.arabic : random.pick(latin)
      let others = latin.filter { $0 != listed }
      return (listed, others.isEmpty ? listed : random.pick(others))
    }
    let given = spell(isWoman ? stock.women : men)
    let family = spell(families)
    let father = spell(men)
    let grandfather = spell(men)
    let husband = spell(families)
    let (ben, bent, wife) = isArabic ? ("بن", "بنت", "حرم") : ("Ben", "Bent", "épouse")
    var listed = [[given.listed, family.listed]]
    var typed = (given: given.typed, family: family.typed)
    switch variation {
    case .spelling, .script: break
    case .chain:
      listed = [[given.listed, isWoman ? bent : ben, father.listed, ben, grandfather.listed, family.listed]]
    case .bareChain: listed = [[given.listed, father.listed, grandfather.listed, family.listed]]
    case .order: listed = [[family.listed.uppercased(), given.listed]]
    case .married:
      listed = [[given.listed, family.listed, wife, husband.listed]]
      typed.family = random.pick([family.typed, husband.typed, "\(family.typed) ep. \(husband.typed)"])
    case .joined:
      listed = [[given.listed, father.listed, family.listed]]
      typed.given += father.typed.lowercased()
    case .secondName: typed.given += " " + father.typed
    case .slip:
      if random.chance(50) { typed.given = slip(typed.given) } else { typed.family = slip(typed.family) }
    case .alias: listed.insert([father.listed, husband.listed], at: 0)
    }
    return (listed.map { $0.joined(separator: " ") }, typed.given, typed.family)
  }

  /// A letter other than the first is dropped, added, replaced, or swapped with the one before.
  private mutating func slip(_ word: String) -> String {
    var letters = Array(word)
    let place = random.number(in: 1..<letters.count)
    let letter = random.pick(Array("abcdefghijklmnopqrstuvwxyz"))
    switch random.number(in: 0..<4) {
    case 0: letters.remove(at: place)
    case 1: letters.insert(letter, at: place)
    case 2: letters[place] = letter
    default: letters.swapAt(place, place - 1)
    }
    return String(letters)
  }

  private mutating func listedBirths(_ birth: CalendarDate) -> [ClosedRange<CalendarDate>] {
    let swapped = CalendarDate(year: birth.year, month: birth.day, day: birth.month) ?? birth
    return switch random.number(in: 0..<10) {
    case 0: []
    case 1: [wholeYear(birth.year + random.pick([-1, 1]))]
    case 2, 3: [wholeYear(birth.year)]
    case 4: [swapped...swapped]
    default: [birth...birth]
    }
  }
}
