import Documents
import Onboarding

/// What the pictures of the document add to the check of its MRZ.
struct DocumentPictures {
  private let sides: [PictureResult]

  init(_ submission: Submission) { sides = submission.pictures.looks(of: .document, in: submission.session) }

  /// Its check digits are verified here again, whatever the worker said of them.
  var mrz: MRZ? { zones.first(where: \.isValid) }
  /// Plainly printed, and with a wrong check digit.
  var isMisprinted: Bool { zones.contains { !$0.isValid } }

  private var zones: [MRZ] { sides.compactMap { $0.measures?.mrz }.compactMap { try? MRZ($0) } }

  var wereLookedAt: Bool { sides.contains { $0.fault?.isAbsence != true } }
  var hadCrash: Bool { sides.contains { $0.fault == .failed } }
}
