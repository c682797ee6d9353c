import Basics
import JSON
import Onboarding
import Screening

/// Looks for the customer on the sanctions lists and among politically exposed persons.
package enum SanctionsCheck {
  private static let (shownLimit, matchLimit, byteLimit) = (5, 50, 4000)

  package static func run(_ identity: Identity, against screener: Screener) -> Finding {
    let hits = screener.hits(for: Subject(identity))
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
    guard let best = hits.first else {
      if identity.isPoliticallyExposed {
        return (.review, "pep_declared", declared + (hasList ? "" : " " + noList))
      }
      return hasList
        ? (.pass, "clear", "Aucune correspondance dans les listes chargées.") : (.notRun, "no_list", noList)
    }
    let others = hits.count - 1
    let reason = [
      best.sentence,
      others == 0
        ? nil : others == 1 ? "Une autre fiche correspond." : "\(others) autres fiches correspondent.",
      identity.isPoliticallyExposed ? declared : nil, hasList ? nil : noList,
    ].compactMap(\.self).joined(separator: " ")
    if best.kind == .pep { return (.review, "pep", reason) }
    return best.isStrong ? (.fail, "hit", reason) : (.review, "possible_hit", reason)
  }
}

extension Subject {
  fileprivate init(_ identity: Identity) {
    var names = [(given: identity.givenName, family: identity.familyName)]
    if identity.givenNameInArabic != nil || identity.familyNameInArabic != nil {
      names.append(
        (identity.givenNameInArabic ?? identity.givenName, identity.familyNameInArabic ?? identity.familyName)
      )
    }
    self.init(
      names: names, birthDate: identity.birthDate, documentNumber: identity.documentNumber,
      documentIsCIN: identity.documentType == .cin)
  }
}
