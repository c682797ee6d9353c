import Documents

/// A declared name against the one in an MRZ.
struct NameAgreement {
  let family: Comparison.Agreement
  let given: Comparison.Agreement

  init(_ identity: Identity, _ name: MRZName) {
    let (typedFamily, typedGiven) = (identity.familyName, identity.givenName)
    if name.isUndivided(given: typedGiven, family: typedFamily) {
      (family, given) = (.same, .same)
    } else {
      family = name.hasFamilyName(typedFamily) ? .same : Self.resemblance(of: typedFamily, to: name)
      given = name.hasGivenNames(typedGiven) ? .same : Self.resemblance(of: typedGiven, to: name)
    }
  }

  /// A word in common suggests swapped fields, a married name or a name left out.
  private static func resemblance(of typed: String, to name: MRZName) -> Comparison.Agreement {
    let words = Transliteration.spellings(of: typed).joined()
    let printed = "\(name.family) \(name.given)".split(separator: " ")
    return words.isEmpty || words.contains { $0.count > 3 && printed.contains($0) } ? .doubtful : .different
  }
}
