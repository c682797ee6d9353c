import JSON
import Onboarding

/// Why a picture has no measures.
package enum PictureFault: String, Error, Sendable {
  case noWorker = "no_worker"
  case unavailable
  /// The worker crashed on it, ran out of time or memory, or answered nonsense.
  case failed
  /// It is corrupt, or has too many pixels.
  case unreadable
  /// The worker lacks the means to open it, which is no fault of the customer's.
  case unsupported

  /// The worker never had the picture.
  var isAbsence: Bool { self == .noWorker || self == .unavailable }

  /// `picture` names it in French.
  func finding(_ check: CheckName, about picture: String) -> Finding {
    let advice = "à examiner par un agent."
    return switch self {
    case .noWorker:
      Finding(check, .notRun, code: "not_analysed", "Ces images ne sont pas analysées : \(advice)")
    case .unavailable:
      Finding(
        check, .notRun, code: "worker_unavailable",
        "L’analyse des images était indisponible. Elle sera refaite dès que possible.")
    case .failed:
      Finding(check, .review, code: Finding.analysisFailed, "L’analyse a échoué sur \(picture) : \(advice)")
    case .unreadable, .unsupported:
      Finding(check, .review, code: "unreadable_picture", "Impossible d’ouvrir \(picture) : \(advice)")
    }
  }
}

package typealias PictureResult = Result<Measures, PictureFault>

extension PictureResult {
  package var measures: Measures? { try? get() }
  package var face: Face? { measures?.faces?.first }
  /// The worker said something about the picture itself.
  package var wasJudged: Bool { fault == nil || fault == .unreadable }

  var fault: PictureFault? { if case .failure(let fault) = self { fault } else { nil } }
}

/// What the worker made of the pictures of one submission.
package struct SubmittedPictures: Sendable {
  /// The names of the worker's models; null unless it answered.
  package var models = JSON.null
  /// In the order of each step's uploads.
  package var looks: [StepName: [PictureResult]] = [:]
  /// Nil if the chip gave no portrait.
  package var chip: PictureResult?
  /// Other sessions that a look-up of the liveness frames pointed to. Nil stands for one that could not be read.
  package var sightings: [Session?] = []
  private let absence: PictureFault

  /// `absence` stands for each picture that has no look.
  package init(otherwise absence: PictureFault) { self.absence = absence }

  func looks(of step: StepName, in session: Session) -> [PictureResult] {
    let known = looks[step] ?? []
    return (session.step(step)?.uploads ?? []).indices.map {
      $0 < known.count ? known[$0] : .failure(absence)
    }
  }

  /// What the session keeps, so that its frames are known if they come again. Frames with no face are left out:
  /// all black ones are alike.
  package var prints: [String] {
    (looks[.liveness] ?? []).compactMap { $0.face == nil ? nil : $0.measures?.print }
  }

  /// What keeps a check of faces from starting at all.
  func obstacle(to check: CheckName) -> Finding? {
    guard !models.isNull else { return absence.finding(check, about: "ces images") }
    guard models["faces"].isNull else { return nil }
    return Finding(
      check, .notRun, code: "no_models",
      "Aucun modèle de comparaison des visages n’est installé : à examiner par un agent.")
  }
}
