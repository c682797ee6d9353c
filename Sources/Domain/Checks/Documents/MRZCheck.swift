import Documents
import JSON
import Onboarding

/// The printed MRZ: its check digits, and its agreement with the declared identity.
package enum MRZCheck {
  /// Who read the MRZ: the customer's phone, or our own worker from the picture.
  private enum Source {
    case phone, picture
  }

  /// Nil for a CIN, which has no MRZ.
  package static func run(_ submission: Submission) -> CheckOutcome? {
    let pictures = DocumentPictures(submission)
    let sent = submission.printedText
    let read = pictures.mrz
    guard sent != nil || submission.identity?.documentType != .cin else { return nil }
    let first =
      sent.map { judge(sent: $0, in: submission) } ?? read.map { judge($0, from: .picture, in: submission) }
      ?? CheckOutcome(.mrz, .notRun, .notSent, pictures.wereAnalysed ? [.mrzNeitherSentNorRead] : [])
    let second = objection(from: pictures, in: submission)
    let verdict = second.flatMap { $0.result > first.result ? $0 : nil } ?? first
    var details = first.details
    if pictures.wereAnalysed {
      details["source"] = (sent != nil ? "sent" : read.map { _ in "picture" }).json
      details["picture"] = (read == nil ? "unread" : "read").json
    }
    var outcome = verdict.with(details: details)
    outcome.documentNames = first.documentNames
    return outcome
  }

  /// The MRZ that the phone sent is client-reported, so it is verified against the one read from the picture.
  private static func objection(from pictures: DocumentPictures, in submission: Submission) -> CheckOutcome? {

    guard let read = pictures.mrz else {

      if pictures.isMisprinted { return CheckOutcome(.mrz, .review, .pictureCheckDigit) }
      if pictures.hadCrash && submission.printedText == nil {
        return PictureFault.failed.outcome(.mrz, about: .document)
      }
      // With no worker, `document_picture` says that nobody looked. A chip is compared with the MRZ by its own check.
      guard pictures.wereAnalysed, submission.chipMRZ == nil else { return nil }
      return CheckOutcome(
        .mrz, .notRun, .notOnPicture
      )
    }
    let comparison = Comparison(
      identity: nil, printed: submission.printedMRZ, chip: read, day: submission.day)
    if let fields = comparison.printedFields(.different).nonEmpty {
      return CheckOutcome(
        .mrz, .fail, .pictureMismatch, .fieldsDisagree(.pictureContradictsMRZ, fields))
    }
    return comparison.printedFields(.doubtful).nonEmpty.map {
      CheckOutcome(
        .mrz, .review, .pictureDoubtful, .fieldsDisagree(.pictureDoubtsMRZ, $0))
    }
  }

  private static func judge(sent text: String, in submission: Submission) -> CheckOutcome {
    do {
      return judge(try MRZ(text), from: .phone, in: submission)
    } catch {
      return CheckOutcome(.mrz, .fail, .unreadable, .mrzUnreadable(error))
    }
  }

  private static func judge(_ mrz: MRZ, from source: Source, in submission: Submission) -> CheckOutcome {
    let comparison = Comparison(identity: submission.identity, printed: mrz, day: submission.day)
    func outcome(_ result: Finding.Result, _ cause: Cause, _ remarks: Remark...) -> CheckOutcome {
      var found = CheckOutcome(
        .mrz, result, cause, remarks,
        details: ["format": mrz.format, "wrong_check_digits": mrz.wrongDigits, "fields": comparison])
      found.documentNames = comparison.documentNames
      return found
    }
    guard mrz.isValid else {
      return outcome(.fail, .checkDigit, .wrongCheckDigits(mrz.wrongDigits))
    }
    guard submission.identity != nil else {
      return outcome(
        .notRun, .noIdentity)
    }
    let different = comparison.declaredFields(.different)
    // No check digit covers a name, so our own reading of one proves nothing.
    let isSure = source == .phone || different.contains { MRZ.Guarded(rawValue: $0.rawValue) != nil }
    if isSure, let fields = different.nonEmpty {
      return outcome(.fail, .identityMismatch, .fieldsDisagree(.mrzContradictsIdentity, fields))
    }
    if let fields = (different + comparison.declaredFields(.doubtful)).nonEmpty {
      return outcome(
        .review, .identityDoubtful, .fieldsDisagree(.mrzDoubtsIdentity, fields))
    }
    return outcome(.pass, .consistent)
  }

}
