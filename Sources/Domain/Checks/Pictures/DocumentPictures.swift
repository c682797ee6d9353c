import Documents
import Onboarding

/// What the pictures of the document add to the check of its MRZ.
struct DocumentPictures {
  private let sides: [PictureResult]

  init(_ submission: Submission) {
    sides = submission.pictures.results(of: .document, in: submission.session)
  }

  /// Its check digits are verified here again, whatever the worker said of them.
  var mrz: MRZ? { readings.first(where: \.isValid) }
  /// Plainly printed, and with a wrong check digit.
  var isMisprinted: Bool { readings.contains { !$0.isValid } }

  private var readings: [MRZ] { sides.compactMap { $0.measures?.mrz }.compactMap { try? MRZ($0) } }

  var wereAnalysed: Bool { sides.contains { $0.fault?.isAbsence != true } }
  var hadCrash: Bool { sides.contains { $0.fault == .failed } }
}
