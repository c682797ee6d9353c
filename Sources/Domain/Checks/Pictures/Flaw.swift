import JSON
import Onboarding

/// What is wrong with a capture. It depends on that capture alone, so a customer who is told of it learns nothing
/// of a match or of liveness.
package enum Flaw: String, CaseIterable, Sendable, JSONValue {
  case unreadable
  case noFace = "no_face"
  case severalFaces = "several_faces"
  case tooSmall = "too_small"
  case blur, glare, dark

  private struct Limits: JSONValue {
    let eyeDistance: Double
    let sharpness: Double
    let glare: Double
    let brightness: Double

    func flaws(in exposure: Measures.Exposure) -> [Flaw] {
      // A dark picture has no strong edge either, and more light is the advice that helps.
      if exposure.brightness < brightness { return [.dark] }
      return (exposure.sharpness < sharpness ? [.blur] : []) + (exposure.glare > glare ? [.glare] : [])
    }

    var json: JSON {
      [
        "eye_distance": eyeDistance.shown, "sharpness": sharpness.shown, "glare": glare.shown,
        "brightness": brightness.shown,
      ]
    }
  }

  private static let selfieLimits = Limits(eyeDistance: 40, sharpness: 0.3, glare: 0.15, brightness: 0.15)
  private static let documentLimits = Limits(eyeDistance: 20, sharpness: 0.2, glare: 0.03, brightness: 0.15)
  private static let leastDocumentSide = 480

  /// For the audit log.
  static var limits: JSON {
    [
      "selfie": selfieLimits, "document": documentLimits, "document_side": leastDocumentSide,
      "tampering": TamperingSign.limits,
    ]
  }

  /// The codes that a customer is given for a step's pictures.
  package static func warnings(about step: StepName, _ results: [PictureResult]) -> [String] {
    let found = step == .selfie ? results.flatMap(ofSelfie) : ofDocument(results).flatMap { $0 }
    return allCases.filter(found.contains).map { $0.warning(about: step) }
  }

  func warning(about step: StepName) -> String { "W_\(step.rawValue)_\(rawValue)".uppercased() }

  static func ofSelfie(_ picture: PictureResult) -> [Flaw] {
    guard let measures = picture.measures else { return picture.fault == .unreadable ? [.unreadable] : [] }
    guard let faces = measures.faces else { return [] }
    guard let face = faces.first else {
      let isDark = measures.exposure.map { $0.brightness < selfieLimits.brightness } == true
      return [.noFace] + (isDark ? [.dark] : [])
    }
    return (measures.isCrowded ? [.severalFaces] : [])
      + (face.eyeDistance < selfieLimits.eyeDistance ? [.tooSmall] : selfieLimits.flaws(in: face.exposure))
  }

  /// One list for each side. The portrait may be on either, since people mix them up.
  static func ofDocument(_ sides: [PictureResult]) -> [[Flaw]] {
    let lacksPortrait = sides.allSatisfy { $0.measures?.faces?.isEmpty == true }
    return sides.enumerated().map { position, side in
      guard let measures = side.measures else { return side.fault == .unreadable ? [.unreadable] : [] }
      let isSmall =
        measures.longestSide < leastDocumentSide
        || side.face.map { $0.eyeDistance < documentLimits.eyeDistance } == true
      return (lacksPortrait && position == 0 ? [.noFace] : []) + (isSmall ? [.tooSmall] : [])
        + (measures.exposure.map(documentLimits.flaws) ?? [])
    }
  }

}
