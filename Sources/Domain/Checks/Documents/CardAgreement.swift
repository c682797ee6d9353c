import JSON
import Screening

/// Whether a CIN bears out a declared value, from the best to the worst.
package enum CardAgreement: String, CaseIterable, Comparable, Sendable, JSONValue {
  case same
  /// A name that is close to the card's, which a person must judge.
  case doubtful
  case unreadable
  case different

  package static func < (left: Self, right: Self) -> Bool {
    allCases.firstIndex(of: left)! < allCases.firstIndex(of: right)!
  }

  /// Any plausible reading confirms a value, and only a sure one contradicts it.
  init(_ likeness: Likeness?, isSure: Bool) {
    switch likeness {
    case .same: self = .same
    case .near where isSure: self = .doubtful
    case .other where isSure: self = .different
    default: self = .unreadable
    }
  }

  init(of declared: String, with reading: FieldReading) {
    self.init(reading.candidates.contains(declared) ? .same : .other, isSure: reading.text != nil)
  }
}

/// The declared names, in one script, against those on the front of a CIN.
package struct CardNameAgreement {
  package let given: CardAgreement
  package let family: CardAgreement

  package var worst: CardAgreement { max(given, family) }

  /// A name that was not declared agrees.
  package static func of(given: String?, family: String?, with card: DocumentSighting) -> Self {
    let straight = Self(given: asGivenName(given, card), family: asFamilyName(family, card))
    guard straight.worst != .same, let given, let family else { return straight }
    // The two may be swapped, or divided elsewhere than on the card.
    let wholeNames = card[.givenName].candidates.flatMap { first in
      card[.familyName].candidates.map { "\(first) \($0)" }
    }
    if likeness(of: "\(given) \(family)", toAnyOf: wholeNames) == .same {
      return Self(given: .same, family: .same)
    }
    let swapped = Self(given: asFamilyName(given, card), family: asGivenName(family, card))
    return swapped.worst <= .doubtful && swapped.worst < straight.worst ? swapped : straight
  }

  private static func asGivenName(_ typed: String?, _ card: DocumentSighting) -> CardAgreement {
    guard let typed else { return .same }
    let printed = card[.givenName]
    return CardAgreement(likeness(of: typed, toAnyOf: printed.candidates), isSure: printed.text != nil)
  }

  /// A married woman may give her own family name, her husband's, or both.
  private static func asFamilyName(_ typed: String?, _ card: DocumentSighting) -> CardAgreement {
    guard let typed else { return .same }
    let printed = card[.familyName]
    let lineage = card[.lineage]
    let married = Set(lineage.candidates.flatMap(Names.marriedNames))
    let both = printed.candidates.flatMap { own in married.map { "\(own) \($0)" } }
    let found = likeness(of: typed, toAnyOf: printed.candidates + married + both)
    let mayHideHusband = lineage.text == nil && (lineage.candidates.isEmpty || !married.isEmpty)
    return CardAgreement(found, isSure: printed.text != nil && (found != .other || !mayHideHusband))
  }

  private static func likeness(of typed: String, toAnyOf printed: [String]) -> Likeness? {
    var best: Likeness?
    for name in printed where best != .same {
      best = min(best ?? .other, Names.likeness(of: typed, to: name))
    }
    return best
  }
}
