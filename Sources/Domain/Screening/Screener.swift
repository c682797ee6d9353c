// Screens people against sanctions and PEP lists. In Reading, `ListFile` turns a supplied file into
// `ListedPerson` values, with a reader from Publishers if the list is an official one.
// Names compares Latin and Arabic spellings by their sound. Matching indexes the lists
// and weighs the evidence. `Screener` puts them together: it takes a `Subject` and returns each `Hit`.

/// The lists in force, indexed. It never changes: a new list makes a new screener.
package struct Screener: Sendable {
  private let lists: [WatchList]
  /// People are numbered through all the lists. This is the number of each list's first.
  private let firstPeople: [Int]
  private let index: NameIndex
  /// People by the hash of a document number.
  private let documents: SortedPairs

  package init(_ lists: [WatchList]) {
    self.lists = lists
    firstPeople = lists.dropLast().reduce(into: [0]) { $0.append($0[$0.count - 1] + $1.people.count) }
    let people = lists.lazy.flatMap(\.people)
    index = NameIndex(people)
    documents = SortedPairs(
      people.enumerated().flatMap { person, listed in listed.documents.map { (Self.key(of: $0), person) } })
  }

  package var versions: [(name: String, version: String)] { lists.map { ($0.name, $0.version) } }

  package var hasSanctionsList: Bool { lists.contains { $0.kind == .sanctions && !$0.people.isEmpty } }

  /// At most one for each listed person, best first: strong ones on a sanctions list, then by score.
  package func hits(for subject: Subject) -> [Hit] { hits(for: [subject]) }

  /// The same for several accounts of one person, such as what they declare and what their document says.
  package func hits(for subjects: [Subject]) -> [Hit] {
    var best: [Int: Hit] = [:]
    for subject in subjects { search(for: subject, keepingIn: &best) }
    return best.map { (rank: $1.rank, number: $0) }.sorted { ($0.rank, $1.number) > ($1.rank, $0.number) }
      .compactMap { best[$0.number] }
  }

  /// `best` has the best hit so far for each listed person.
  private func search(for subject: Subject, keepingIn best: inout [Int: Hit]) {
    func consider(
      _ number: Int, name: (text: String, form: Name, match: NameMatch)?, isCommon: Bool,
      isOnGivenNamesAlone: Bool = false
    ) {
      let (list, person) = person(number)
      let weighing = Weighing(
        nameScore: name?.match.score,
        isWeakAlias: name.map { $0.match.entry.alias >= person.names.count } ?? false, isCommon: isCommon,
        isOnGivenNamesAlone: isOnGivenNamesAlone, kind: list.kind,
        birth: subject.birthDate.map { BirthEvidence($0, listed: person.births) } ?? .unknown,
        document: subject.documentNumber.map {
          DocumentEvidence($0, isCIN: subject.documentIsCIN, listed: person.documents)
        } ?? .unknown)
      guard weighing.isHit else { return }
      let hit = Hit(
        list: list.name, kind: list.kind, person: person, isStrong: weighing.isStrong, score: weighing.score,
        birth: weighing.birth, document: weighing.document, name: name)
      if best[number].map({ hit.rank > $0.rank }) ?? true { best[number] = hit }
    }
    for (given, family) in subject.names {
      let text = [given, family].filter { !$0.isEmpty }.joined(separator: " ")
      for form in Name.customerForms(given: given, family: family) {
        let matches = NameSearch(form, in: index).matches(scoringAtLeast: Weighing.leastScore)
        let rare = matches.isEmpty ? 0 : form.positions { CommonNames.number(of: $0.word) == nil }
        let commonGiven = matches.isEmpty ? 0 : form.positions { CommonNames.isGiven($0.word) }
        let last: Aligner.Positions = 1 << (form.parts.count - 1)
        for match in matches {
          let paired = match.pairs.reduce(0) { $0 | $1.ours }
          let isOnGivenNamesAlone = match.pairs.count < 3 && paired & ~commonGiven == 0 && paired & last == 0
          let isCommon = match.pairs.count < 4 && match.pairs.allSatisfy { $0.ours & rare == 0 }
          consider(
            Int(match.entry.person), name: (text, form, match), isCommon: isCommon,
            isOnGivenNamesAlone: isOnGivenNamesAlone)
        }
      }
    }
    for holder in subject.documentNumber.map({ documents[Self.key(of: $0)] }) ?? [] {
      consider(holder, name: nil, isCommon: false)
    }
  }

  private func person(_ number: Int) -> (WatchList, ListedPerson) {
    let list = firstPeople.lastIndex { $0 <= number } ?? 0
    return (lists[list], lists[list].people[number - firstPeople[list]])
  }

  private static func key(of document: String) -> UInt32 { UInt32(truncatingIfNeeded: document.hashValue) }
}

extension Hit {
  /// The first hit decides a check's result, so a graver one comes before a closer one.
  fileprivate var rank: Int {
    ((kind == .sanctions ? 2 : 0) + (isStrong ? 1 : 0)) << 16 + score << 8 + (name?.match.score ?? 0)
  }
}
