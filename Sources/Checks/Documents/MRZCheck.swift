import Documents
import JSON
import Onboarding

/// The printed MRZ: its check digits, and its agreement with the declared identity.
package enum MRZCheck {
  /// Nil for a CIN, which has none.
  package static func run(_ submission: Submission) -> Finding? {
    guard let text = submission.printedText else {
      if submission.identity?.documentType == .cin { return nil }
      return Finding(.mrz, .notRun, code: "not_sent", "La bande MRZ du document n'a pas été transmise.")
    }
    do {
      return judge(try MRZ(text), in: submission)
    } catch {
      let cause =
        switch error {
        case .character(let position):
          "son caractère n° \(position) n'est ni une lettre, ni un chiffre, ni « < »"
        case .length(let count): "elle compte \(count) caractères au lieu de 72, 88 ou 90"
        }
      return Finding(.mrz, .fail, code: "unreadable", "La bande MRZ est illisible : \(cause).")
    }
  }

  private static func judge(_ mrz: MRZ, in submission: Submission) -> Finding {
    let comparison = Comparison(identity: submission.identity, printed: mrz, day: submission.day)
    func finding(_ result: Finding.Result, _ code: String, _ reason: String) -> Finding {
      Finding(
        .mrz, result, code: code, reason,
        details: ["format": mrz.format, "wrong_check_digits": mrz.wrongDigits, "fields": comparison])
    }
    guard mrz.isValid else {
      let labels = mrz.wrongDigits.map(label).joined(separator: ", ")
      return finding(
        .fail, "check_digit", "La bande MRZ a été mal lue ou modifiée. Chiffre de contrôle faux : \(labels).")
    }
    guard submission.identity != nil else {
      return finding(
        .notRun, "no_identity", "Aucune identité n'a été déclarée : la bande MRZ n'a pas été comparée.")
    }
    if let fields = comparison.declaredFields(.different).labels {
      return finding(.fail, "identity_mismatch", "La bande MRZ contredit l'identité déclarée : \(fields).")
    }
    if let fields = comparison.declaredFields(.doubtful).labels {
      return finding(
        .review, "identity_doubtful",
        "La bande MRZ ne confirme pas toute l'identité déclarée. À vérifier : \(fields).")
    }
    return finding(.pass, "consistent", "La bande MRZ est valide et concorde avec l'identité déclarée.")
  }

  private static func label(_ digit: MRZ.Guarded) -> String {
    Comparison.Field(rawValue: digit.rawValue)?.label
      ?? (digit == .composite ? "contrôle global" : "données facultatives")
  }
}
