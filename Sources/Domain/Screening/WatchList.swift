import Basics

/// One version of a list of people.
package struct WatchList: Sendable, Equatable {
  package enum Kind: String, CaseIterable, Sendable {
    case sanctions, pep
  }

  /// The bank's name for it, such as `un` or `cnlct`.
  package let name: String
  package let kind: Kind
  /// A keyed digest of its entries, in hex: a plain hash would let a short list be guessed.
  package let version: String
  package let people: [ListedPerson]

  package init(name: String, kind: Kind, version: String, people: [ListedPerson]) {
    self.name = name
    self.kind = kind
    self.version = version
    self.people = people
  }
}

package struct ListedPerson: Sendable, Hashable {
  /// The list's own number for this entry, or else its row.
  package var reference: String
  /// Whole names, in any script and order. The first is the main one, and the others are aliases.
  package var names: [String]
  /// Aliases that the list itself calls unreliable, such as a nickname.
  package var weakAliases: [String] = []
  /// Each date that the list gives as possible. A year alone spans that year.
  package var births: [ClosedRange<CalendarDate>] = []
  /// Capitals and digits, with `*` for each character that the list masks.
  package var documents: [String] = []
  /// As the list spells them.
  package var nationalities: [String] = []
  /// Whatever else helps an agent to tell who is meant.
  package var remarks = ""

  package init(reference: String, names: [String]) {
    self.reference = reference
    self.names = names
  }
}
