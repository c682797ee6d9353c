import Basics
import Documents
import JSON
import Onboarding

/// The form of the document's number, its expiry, and the customer's age, on the day of the submission.
package enum DocumentCheck {
  package static func run(_ submission: Submission, minimumAge: Int) -> Finding? {
    guard let identity = submission.identity else {
      return Finding(.document, .notRun, code: "no_identity", "Aucun document n'a été déclaré.")
    }
    let age = identity.birthDate.years(until: submission.day)
    // The earlier of the two, so that neither can extend the other.
    let expiry = [submission.chipMRZ, submission.printedMRZ].compactMap { zone in
      zone?.checks[.expiryDate] == true ? zone?.expiryDate.asExpiry(seenOn: submission.day) : nil
    }.min()
    func finding(_ result: Finding.Result, _ code: String, _ reason: String) -> Finding {
      let details: JSON = [
        "document_type": identity.documentType, "age": age, "minimum_age": minimumAge,
        "expiry_date": expiry?.description,
      ]
      return Finding(.document, result, code: code, reason, details: details)
    }

    if age < minimumAge {
      return finding(.fail, "under_age", "Le client a \(age) ans ; l'âge minimum est de \(minimumAge) ans.")
    }
    if let expiry, expiry < submission.day {
      return finding(.fail, "expired", "Le document a expiré le \(expiry.dayFirst).")
    }
    if let rule = brokenRule(of: identity, isTunisianPassport: submission.hasTunisianPassport) {
      return finding(.fail, "number_form", "Le numéro du document n'a pas la forme attendue : \(rule).")
    }
    if identity.documentType == .cin {
      guard identity.nationality == "TN" else {
        return finding(
          .review, "foreign_cin",
          "La CIN est réservée aux Tunisiens, et le client déclare une autre nationalité.")
      }
      return finding(
        .pass, "valid", "Le numéro saisi a la forme de celui d'une CIN, et l'âge déclaré est suffisant.")
    }
    guard let expiry else {
      return finding(
        .notRun, "expiry_unknown",
        "Le numéro et l'âge conviennent, mais la date d'expiration n'a pas pu être lue : voir l'image du document."
      )
    }
    return finding(
      .pass, "valid",
      "Le document est valable jusqu'au \(expiry.dayFirst), son numéro a la forme attendue et le client a l'âge requis."
    )
  }

  private static func brokenRule(of identity: Identity, isTunisianPassport: Bool) -> String? {
    let number = identity.documentNumber.bytes
    if number.allSatisfy({ $0 == UInt8(ascii: "0") }) { return "il ne compte que des zéros" }
    switch identity.documentType {
    case .cin:
      return number.count == 8 && number.allSatisfy(\.isDigit) ? nil : "une CIN porte 8 chiffres"
    case .passport where isTunisianPassport:
      let isRight = (7...8).contains(number.count) && number[0].isLetter && number[1...].allSatisfy(\.isDigit)
      return isRight ? nil : "un passeport tunisien porte une lettre, puis 6 ou 7 chiffres"
    case .passport: return number.count <= 9 ? nil : "un passeport porte au plus 9 lettres et chiffres"
    case .residencePermit: return nil
    }
  }
}
