import Basics
import JSON
import Onboarding
import Screening

/// Looks for the customer on the sanctions lists and among politically exposed persons.
package enum SanctionsCheck {
  private static let (shownLimit, matchLimit, byteLimit) = (5, 50, 4000)

  /// The `mrz` and `chip` findings among `others` give the names that the document bears.
  package static func run(_ identity: Identity, beside others: [Finding] = [], against screener: Screener)
    -> Finding
  {
    let hits = screener.hits(for: Subject(identity, beside: others))
    let (result, code, reason) = verdict(hits, identity, hasList: screener.hasSanctionsList)
    guard !hits.isEmpty else { return Finding(.sanctions, result, code: code, reason) }
    let matches = hits.prefix(matchLimit).map { "\($0.list)/\($0.fingerprint)" }
    var shown = hits.prefix(shownLimit).map(\.details)
    while true {
      let details: JSON = ["count": hits.count, "hits": shown, "matches": matches]
      let finding = Finding(.sanctions, result, code: code, reason, details: details)
      if shown.count == 1 || finding.json.bytes.count <= byteLimit { return finding }
      shown.removeLast()
    }
  }

  private static func verdict(_ hits: [Hit], _ identity: Identity, hasList: Bool)
    -> (Finding.Result, code: String, reason: String)
  {
    let noList = "Aucune liste de sanctions n'est chargée."
    let declared = "Le client déclare être une personne politiquement exposée."
    let doubt = doubt(about: identity)
    let remarks = [doubt?.reason, identity.isPoliticallyExposed ? declared : nil, hasList ? nil : noList]
      .compactMap(\.self)
    guard let best = hits.first else {
      if doubt != nil || identity.isPoliticallyExposed {
        return (.review, doubt?.code ?? "pep_declared", remarks.joined(separator: " "))
      }
      return hasList
        ? (.pass, "clear", "Aucune correspondance dans les listes chargées.") : (.notRun, "no_list", noList)
    }
    let others = hits.count - 1
    let more =
      others == 0
      ? [] : [others == 1 ? "Une autre fiche correspond." : "\(others) autres fiches correspondent."]
    let reason = ([best.sentence] + more + remarks).joined(separator: " ")
    if best.kind == .pep { return (.review, "pep", reason) }
    return best.isStrong ? (.fail, "hit", reason) : (.review, "possible_hit", reason)
  }

  /// Why finding nobody would prove nothing.
  private static func doubt(about identity: Identity) -> (code: String, reason: String)? {
    let required = [identity.givenName, identity.familyName]
    let typed = required + [identity.givenNameInArabic, identity.familyNameInArabic].compactMap(\.self)
    if typed.contains(where: LatinName.mixesScripts) {
      return (
        "mixed_scripts", "Un mot du nom déclaré mêle plusieurs alphabets, ce qui peut tromper le filtrage."
      )
    }
    if !typed.allSatisfy(LatinName.isReadable) {
      return ("unreadable_name", "Le nom déclaré contient des lettres que le filtrage ne sait pas lire.")
    }
    if !required.allSatisfy(Names.hasAWord) {
      return ("no_name", "Le nom ou le prénom déclaré ne contient aucun mot à comparer aux listes.")
    }
    if Subject(identity, beside: []).names.contains(where: {
      Names.isTooLong(given: $0.given, family: $0.family)
    }) {
      return ("long_name", "Le nom déclaré a plus de dix mots, et tous n’ont pas été comparés aux listes.")
    }
    return nil
  }
}

extension Subject {
  fileprivate init(_ identity: Identity, beside findings: [Finding]) {
    var names = LatinName.spellings(given: identity.givenName, family: identity.familyName)
    if identity.givenNameInArabic != nil || identity.familyNameInArabic != nil {
      names += LatinName.spellings(
        given: identity.givenNameInArabic ?? identity.givenName,
        family: identity.familyNameInArabic ?? identity.familyName)
    }
    for name in findings.flatMap(Comparison.documentNames) where !names.contains(where: { $0 == name }) {
      names.append(name)
    }
    self.init(
      names: names, birthDate: identity.birthDate, documentNumber: identity.documentNumber,
      documentIsCIN: identity.documentType == .cin)
  }
}
