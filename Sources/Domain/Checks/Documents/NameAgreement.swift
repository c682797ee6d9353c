import Documents
import Screening

/// A declared name against the one in an MRZ.
struct NameAgreement {
  let family: Comparison.Agreement
  let given: Comparison.Agreement

  init(_ identity: Identity, _ name: MRZName) {
    let typedFamily = identity.familyName
    let typedGiven = identity.givenName
    if name.isUndivided(given: typedGiven, family: typedFamily) {
      family = .same
      given = .same
      return
    }
    family =
      name.hasFamilyName(typedFamily)
      ? .same : Self.resemblance(of: typedFamily, to: name.familyForms, in: name)
    given =
      name.hasGivenNames(typedGiven) ? .same : Self.resemblance(of: typedGiven, to: name.givenForms, in: name)
  }

  /// Arabic has no one Latin spelling, so sounding alike is all that it can do, and failing to proves little.
  /// In Latin letters the customer could have copied the document. There, another transcription or a word in
  /// common (swapped fields, a married name) is for a person to judge.
  private static func resemblance(of typed: String, to forms: [String], in name: MRZName)
    -> Comparison.Agreement
  {
    let soundsAlike = forms.contains { Names.areSame(typed, $0) }
    let words = Transliteration.spellings(of: typed).joined()
    if words.isEmpty { return soundsAlike && typed.contains(where: \.isLetter) ? .same : .doubtful }
    let printed = "\(name.family) \(name.given)".split(separator: " ")
    let sharesAWord = words.contains { printed.contains($0) && !particles.contains($0) }
    return soundsAlike || sharesAWord || forms.isEmpty ? .doubtful : .different
  }

  /// Too many names have these for one in common to mean anything.
  private static let particles: Set<Substring> = [
    "AL", "BEN", "BENT", "BIN", "DA", "DE", "DI", "EL", "VAN", "VON",
  ]
}
