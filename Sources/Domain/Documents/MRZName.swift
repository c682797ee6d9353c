import Basics

/// The holder's name in an MRZ, and whether a typed name could have been printed that way.
package struct MRZName: Sendable, Equatable {
  /// The primary and secondary identifiers, with spaces between their words. Either may be empty.
  package let family: String
  package let given: String
  /// A name that fills its field may have been truncated, says ICAO.
  package let fillsItsField: Bool
  /// It may have been truncated all the same: some issuers cut at the field's end, which can fall just after a
  /// word.
  private let mayBeCut: Bool

  init(_ field: ArraySlice<UInt8>) {
    func words(_ part: ArraySlice<UInt8>) -> String {
      part.split(separator: .filler).map(\.text).joined(separator: " ")
    }
    let gap = field.indices.dropLast().first { field[$0] == .filler && field[$0 + 1] == .filler }
    family = words(field[..<(gap ?? field.endIndex)])
    given = words(field[(gap ?? field.endIndex)...])
    fillsItsField = field.last != .filler
    mayBeCut = field.suffix(2).contains { $0 != .filler }
  }

  /// The family name, and the birth name alone where a married one follows, as in `BEN SALAH EP TRABELSI`.
  package var familyForms: [String] {
    let words = family.split(separator: " ").prefix {
      !["EP", "EPSE", "EPOUSE", "VVE", "VEUVE"].contains($0)
    }
    return [family, words.joined(separator: " ")].filter { !$0.isEmpty }
  }

  /// The first given name, the first two, and so on: people often type no more.
  package var givenForms: [String] {
    let words = given.split(separator: " ")
    return words.indices.map { words[...$0].joined(separator: " ") }
  }

  package func hasFamilyName(_ typed: String) -> Bool { matches(typed, family, orExactly: familyForms) }
  package func hasGivenNames(_ typed: String) -> Bool { matches(typed, given, orExactly: givenForms) }

  private func matches(_ typed: String, _ printed: String, orExactly forms: [String]) -> Bool {
    Transliteration.spellings(of: typed).contains { spelling in
      isPrinted(spelling, as: printed.split(separator: " "))
        || forms.contains { $0.split(separator: " ").joined() == spelling.joined() }
    }
  }

  /// Whether the typed names match a name that the issuer did not split into family and given parts.
  package func isUndivided(given typedGiven: String, family typedFamily: String) -> Bool {
    guard given.isEmpty || family.isEmpty else { return false }
    let words = (family + given).split(separator: " ")
    func isWhole(_ typed: String) -> Bool {
      Transliteration.spellings(of: typed).contains { isPrinted($0, as: words) }
    }
    return isWhole("\(typedGiven) \(typedFamily)") || isWhole("\(typedFamily) \(typedGiven)")
      || (isWhole(typedFamily) && (isWhole(typedGiven) || Self.isPlaceholder(typedGiven)))
      || (isWhole(typedGiven) && Self.isPlaceholder(typedFamily))
  }

  /// Whether this is what someone with a single name types in the other field.
  private static func isPlaceholder(_ typed: String) -> Bool {
    placeholders.contains(typed.withoutMarksOrCase.filter(\.isLetter))
  }

  private static let placeholders: Set<String> = [
    "", "x", "xx", "xxx", "na", "fnu", "lnu", "nfn", "nln", "none", "aucun", "neant", "sans", "sansnom",
    "sansprenom",
  ]

  /// Spaces do not count: `Ben Saïd` is also printed `BENSAID`. To fit, an issuer may shorten any word, down
  /// to its initial, and leave out the last ones.
  private func isPrinted(_ typed: [Substring], as words: [Substring]) -> Bool {
    guard !words.isEmpty else { return false }
    guard mayBeCut else { return typed.joined() == words.joined() }
    return typed.joined().hasPrefix(words.joined())
      || (words.count <= typed.count && zip(typed, words).allSatisfy { $0.hasPrefix($1) })
  }
}
