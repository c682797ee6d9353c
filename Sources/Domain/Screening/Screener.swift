// Screens people against sanctions and PEP lists. In Reading, `ListFile` turns a supplied file into
// `ListedPerson` values, with a reader from Publishers if the list is an official one.
// Names compares Latin and Arabic spellings by their sound. Matching indexes the lists
// and weighs the evidence. `Screener` puts them together: it takes a `Subject` and returns each `Hit`.
import Synchronization

/// The lists in force. Each has its own index, so a change of one leaves the others as they are.
package struct Screener: Sendable {
  /// What one search learns that speeds up the next. It serves one screener only.
  private struct Memory {
    var memos: [WordMemo]

    init(for screener: Screener) { memos = screener.lists.map { WordMemo(for: $0.index.names) } }
  }

  /// A listed person, by the position of the list and their own in it.
  private struct Place: Hashable, Comparable {
    let list: Int
    let person: Int

    static func < (first: Place, second: Place) -> Bool {
      (first.list, first.person) < (second.list, second.person)
    }
  }

  private final class KeptMemory: Sendable {
    let memory: Mutex<Memory>

    init(for screener: Screener) { memory = Mutex(Memory(for: screener)) }
  }

  private let lists: [IndexedList]
  private var kept: KeptMemory?

  package init(indexed lists: [IndexedList]) { self.lists = lists }

  package init(_ lists: [WatchList]) { self.lists = lists.map(IndexedList.init) }

  /// The same screener for many people in a row, who share most of their words. It holds those words, and tens of
  /// megabytes for a long list, so let go of it afterwards.
  package var remembering: Screener {
    var screener = self
    screener.kept = KeptMemory(for: self)
    return screener
  }

  package var versions: [(name: String, version: String)] { lists.map { ($0.name, $0.version) } }

  package var hasSanctionsList: Bool { lists.contains { $0.kind == .sanctions && $0.index.people.count > 0 } }

  /// At most one for each listed person, best first: strong ones on a sanctions list, then by score.
  package func hits(for subject: Subject) -> [Hit] { hits(for: [subject]) }

  /// The same for several accounts of one person, such as what they declare and what their document says.
  package func hits(for subjects: [Subject]) -> [Hit] {
    (kept ?? KeptMemory(for: self)).memory.withLock { hits(for: subjects, memory: &$0) }
  }

  private func hits(for subjects: [Subject], memory: inout Memory) -> [Hit] {
    var best: [Place: Hit] = [:]
    func consider(_ place: Place, for subject: Subject, name: MatchedName?) {
      guard let hit = hit(on: place, for: subject, name: name) else { return }
      if best[place].map({ hit.rank > $0.rank }) ?? true { best[place] = hit }
    }
    var searched: [(given: String, family: String)] = []
    for name in subjects.flatMap(\.names) where !searched.contains(where: { $0 == name }) {
      searched.append(name)
      let bearers = subjects.filter { $0.names.contains { $0 == name } }
      for (place, matched) in matches(given: name.given, family: name.family, memory: &memory) {
        for subject in bearers { consider(place, for: subject, name: matched) }
      }
    }
    for subject in subjects {
      guard let number = subject.documentNumber else { continue }
      for (position, list) in lists.enumerated() {
        for holder in list.index.holders(of: number) {
          consider(Place(list: position, person: holder), for: subject, name: nil)
        }
      }
    }
    return best.map { (rank: $1.rank, place: $0) }.sorted { ($0.rank, $1.place) > ($1.rank, $0.place) }
      .compactMap { best[$0.place] }
  }

  private func matches(given: String, family: String, memory: inout Memory) -> [(Place, MatchedName)] {
    let text = [given, family].filter { !$0.isEmpty }.joined(separator: " ")
    var found: [(Place, MatchedName)] = []
    for form in Name.customerForms(given: given, family: family) {
      let search = NameSearch(form)
      var common: CommonWords?
      for (position, list) in lists.enumerated() {
        let matches = search.matches(
          in: list.index.names, scoringAtLeast: Weighing.leastScore, memo: &memory.memos[position])
        for match in matches {
          let words = common ?? CommonWords(in: form)
          common = words
          let place = Place(list: position, person: Int(match.entry.person))
          found.append((place, MatchedName(text: text, form: form, match: match, common: words)))
        }
      }
    }
    return found
  }

  private func hit(on place: Place, for subject: Subject, name: MatchedName?) -> Hit? {
    let list = lists[place.list]
    var person = list.index.people.withoutRemarks(place.person)
    let weighing = Weighing(
      name: name, isWeakAlias: name.map { $0.match.entry.alias >= person.names.count } ?? false,
      kind: list.kind,
      birth: subject.birthDate.map { BirthEvidence($0, listed: person.births) } ?? .unknown,
      document: subject.documentNumber.map {
        DocumentEvidence($0, isCIN: subject.documentIsCIN, listed: person.documents)
      } ?? .unknown)
    guard weighing.isHit else { return nil }
    person.remarks = list.index.people.remarks(of: place.person)
    return Hit(
      list: list.name, kind: list.kind, person: person, isStrong: weighing.isStrong, score: weighing.score,
      birth: weighing.birth, document: weighing.document, name: name)
  }
}

extension Hit {
  /// The first hit decides a check's result, so a graver one comes before a closer one.
  fileprivate var rank: Int {
    ((kind == .sanctions ? 2 : 0) + (isStrong ? 1 : 0)) << 16 + score << 8 + (name?.match.score ?? 0)
  }
}
