import JSON
import Onboarding

/// A measure which suggests that a picture does not show the document itself, as it was issued.
package struct TamperingSign: Sendable, JSONValue {
  /// The gravest first.
  package enum Kind: String, CaseIterable, Sendable, JSONValue {
    /// The picture's perceptual hash is the selfie's, but for a few bits.
    case selfiePicture = "selfie_picture"
    /// Its portrait has the selfie's very pose, and is nearer to it than another photograph would be.
    case selfiePortrait = "selfie_portrait"
    case overlay, screen, photocopy

    /// The worker scores these from 0 to 1.
    static let scored: [Kind] = [.overlay, .screen, .photocopy]

    /// A score is a sign from this limit up, and a distance from the selfie up to it.
    var limit: Double {
      switch self {
      case .selfiePicture: 8
      case .selfiePortrait: 0.3
      case .overlay, .screen, .photocopy: 0.5
      }
    }

    var cause: Cause {
      switch self {
      case .selfiePicture, .selfiePortrait: .selfieAsDocument
      case .overlay: .portraitOverlaid
      case .screen: .screenPhotographed
      case .photocopy: .photocopy
      }
    }
  }

  /// How far the yaw of a face moves when its picture is copied.
  private static let yawOfCopy = 0.02

  package let kind: Kind
  package let measure: Double
  /// The upload's field in the document step.
  let part: String

  package var json: JSON {
    ["sign": kind, "part": part, "measure": measure.shown, "limit": kind.limit.shown]
  }

  /// For the audit log.
  static var limits: JSON { .object(Kind.allCases.map { JSON.Member($0.rawValue, $0.limit.shown) }) }

  /// The signs on a document's pictures, the gravest first.
  package static func all(on sides: [PictureResult], selfie: PictureResult?) -> [TamperingSign] {
    Kind.allCases.flatMap { kind in
      zip(sides, ["front", "back"]).compactMap { side, part in
        guard let measure = measure(kind, on: side, selfie: selfie)?.thousandths else { return nil }
        let isSign = Kind.scored.contains(kind) ? measure >= kind.limit : measure <= kind.limit
        return isSign ? TamperingSign(kind: kind, measure: measure, part: part) : nil
      }
    }
  }

  private static func measure(_ kind: Kind, on side: PictureResult, selfie: PictureResult?) -> Double? {
    guard !Kind.scored.contains(kind) else { return side.measures?.tampering[kind] }
    // A picture with no face is no selfie, and all blank pictures have the same hash.
    guard let face = selfie?.face, let measures = side.measures else { return nil }
    if kind == .selfiePortrait {
      return measures.faces?.filter { abs($0.yaw - face.yaw) <= yawOfCopy }.compactMap(face.distance).min()
    }
    let hashes = [measures, selfie?.measures].compactMap {
      $0.flatMap { UInt64($0.perceptualHash, radix: 16) }
    }
    return Double(hashes.reduce(0, ^).nonzeroBitCount)
  }
}
