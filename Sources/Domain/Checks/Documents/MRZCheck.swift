import Documents
import JSON
import Onboarding

/// The printed MRZ: its check digits, and its agreement with the declared identity.
package enum MRZCheck {
  /// Nil for a CIN, which has none.
  package static func run(_ submission: Submission) -> Finding? {
    let pictures = DocumentPictures(submission)
    let (sent, read) = (submission.printedText, pictures.mrz)
    guard sent != nil || submission.identity?.documentType != .cin else { return nil }
    let first =
      sent.map { judge(sent: $0, in: submission) } ?? read.map { judge($0, isRead: true, in: submission) }
      ?? Finding(
        .mrz, .notRun, code: "not_sent",
        "La bande MRZ du document n'a pas été transmise\(pictures.wereLookedAt ? ", ni lue sur son image" : "")."
      )
    let second = objection(from: pictures, in: submission)
    let verdict = second.flatMap { $0.result > first.result ? $0 : nil } ?? first
    var details = first.details
    if pictures.wereLookedAt {
      details["source"] = (sent != nil ? "sent" : read.map { _ in "picture" }).json
      details["picture"] = (read == nil ? "unread" : "read").json
    }
    return Finding(.mrz, verdict.result, code: verdict.code, verdict.reason, details: details)
  }

  /// What the phone sent is only its word for what the document says.
  private static func objection(from pictures: DocumentPictures, in submission: Submission) -> Finding? {
    let subject = "La bande MRZ lue sur l'image"
    guard let read = pictures.mrz else {
      let reason = "\(subject) a un chiffre de contrôle faux : le document est peut-être modifié."
      if pictures.isMisprinted { return Finding(.mrz, .review, code: "picture_check_digit", reason) }
      if pictures.hadCrash && submission.printedText == nil {
        return PictureFault.failed.finding(.mrz, about: "l’image du document")
      }
      // With no worker, `document_picture` says that nobody looked. A chip is compared with the MRZ by its own check.
      guard pictures.wereLookedAt, submission.chipMRZ == nil else { return nil }
      return Finding(
        .mrz, .notRun, code: "not_on_picture",
        "La bande MRZ transmise concorde, mais n'a pas été retrouvée sur l'image : rien ne la lie à cette pièce."
      )
    }
    let comparison = Comparison(
      identity: nil, printed: submission.printedMRZ, chip: read, day: submission.day)
    if let fields = comparison.printedFields(.different).labels {
      return Finding(
        .mrz, .fail, code: "picture_mismatch", "\(subject) contredit celle qui a été transmise : \(fields).")
    }
    return comparison.printedFields(.doubtful).labels.map {
      Finding(
        .mrz, .review, code: "picture_doubtful", "\(subject) diffère de celle transmise. À vérifier : \($0).")
    }
  }

  private static func judge(sent text: String, in submission: Submission) -> Finding {
    do {
      return judge(try MRZ(text), isRead: false, in: submission)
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

  private static func judge(_ mrz: MRZ, isRead: Bool, in submission: Submission) -> Finding {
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
    let different = comparison.declaredFields(.different)
    // No check digit covers a name, so our own reading of one proves nothing.
    let isSure = !isRead || different.contains { MRZ.Guarded(rawValue: $0.rawValue) != nil }
    if isSure, let fields = different.labels {
      return finding(.fail, "identity_mismatch", "La bande MRZ contredit l'identité déclarée : \(fields).")
    }
    if let fields = (different + comparison.declaredFields(.doubtful)).labels {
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
