import Basics
import FaceTemplates
import JSON

/// What the picture worker measured in one picture. The worker decodes what strangers send, so each value is
/// checked as if a stranger had written it.
package struct Measures: Sendable {
  /// Each from 0 to 1.
  struct Exposure: Sendable {
    let sharpness: Double
    let glare: Double
    let brightness: Double

    init(_ answer: JSON) throws {
      sharpness = try answer["sharpness"].asNumber(in: 0...1)
      glare = try answer["glare"].asNumber(in: 0...1)
      brightness = try answer["brightness"].asNumber(in: 0...1)
    }
  }

  let longestSide: Int
  /// Nil for a liveness frame.
  let exposure: Exposure?
  /// A perceptual hash of the whole picture, which a new encoding mostly keeps. It says nothing of the face.
  let perceptualHash: String
  /// The largest first. Nil if none was looked for.
  package let faces: [Face]?
  /// Nil unless the reader is sure of every character. Its check digits may still be wrong.
  let mrz: String?
  /// Nil if no document was looked for.
  let document: DocumentSighting?
  /// Only the scores that the worker could measure.
  private(set) var tampering: [TamperingSign.Kind: Double] = [:]

  package init(_ answer: JSON, withExposure: Bool = true) throws {
    longestSide = try ["width", "height"].map { try answer["source"][$0].asInteger(in: 1...1 << 24) }.max()!
    exposure = withExposure ? try Exposure(answer) : nil
    let hash = try Bytes(hex: answer["hash"].asString())
    perceptualHash = try (hash?.count == 8 ? hash?.hex : nil).orInvalid("must be 16 hex digits")
    faces = answer["faces"].isNull ? nil : try answer["faces"].asList(of: Face.init)
    guard faces?.first?.hasTemplate != false else { throw Form.Invalid("must describe the largest face") }
    mrz = answer["mrz"]["certain"].bool == true ? answer["mrz"]["lines"].strings.joined(separator: "\n") : nil
    document = try DocumentSighting(answer)
    for kind in TamperingSign.Kind.scored where !answer["tampering"][kind.rawValue].isNull {
      tampering[kind] = try answer["tampering"][kind.rawValue].asNumber(in: 0...1)
    }
  }

  /// Someone else is nearly as close to the camera. A poster or a passer-by behind the customer is not.
  var isCrowded: Bool {
    guard let faces, faces.count > 1 else { return false }
    return faces[1].eyeDistance >= faces[0].eyeDistance / 2
  }
}

/// A detected face. Its template is biometric data: it is never stored, and only a distance to another comes out.
package struct Face: Sendable {
  /// In pixels.
  let eyeDistance: Double
  /// The nose's offset over the distance between the eyes; positive towards the person's own left.
  let yaw: Double
  let exposure: Measures.Exposure
  /// The detector also reports what may be a pattern on a wall, when it finds nothing better.
  package let isSure: Bool
  let template: FaceTemplate?

  fileprivate var hasTemplate: Bool { template != nil }
  var view: LiveFace.View? { template.map { LiveFace.View($0, yaw: yaw) } }

  init(_ answer: JSON) throws {
    eyeDistance = try answer["eye_distance"].asNumber(in: 0...1e7)
    yaw = try answer["yaw"].asNumber(in: -100...100)
    exposure = try Measures.Exposure(answer)
    isSure = try answer["confidence"].isNull || answer["confidence"].asNumber(in: -100...100) >= 0.3
    let numbers = answer["descriptor"]
    template = numbers.isNull ? nil : FaceTemplate(try numbers.asList { try $0.asNumber(in: -10...10) })
    guard numbers.isNull || template != nil else { throw Form.Invalid("must be 128 numbers") }
  }

  /// The distance between two face templates, rounded as it is shown so that the figure and the verdict never
  /// disagree. Nil if either has none: only the largest faces of a picture do, and the first always does.
  package func distance(to other: Face) -> Double? {
    guard let template, let theirs = other.template else { return nil }
    return template.distance(to: theirs).thousandths
  }
}

extension Double {
  var thousandths: Double { (self * 1000).rounded() / 1000 }
  /// As a stored record reads back, where 1.0 becomes 1.
  package var shown: JSON { JSON(number: thousandths) }

}
