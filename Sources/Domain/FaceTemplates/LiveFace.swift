/// The customer's face, from the selfie and the liveness frames that face the camera. Their mean has less of one
/// moment's light and expression than any of them.
package struct LiveFace: Sendable {
  package struct View: Sendable {
    package let template: FaceTemplate
    /// The nose's offset over the distance between the eyes.
    let yaw: Double

    package init(_ template: FaceTemplate, yaw: Double) {
      self.template = template
      self.yaw = yaw
    }
  }

  /// The default for the least change of yaw that counts as a turn of the head.
  package static let turn = 0.13
  /// A mean lies a little closer to strangers too. Adding back this share of the views' variance keeps the rate
  /// of false accepts at a threshold what it is for a selfie alone.
  private static let varianceKept = 0.25
  /// Frames blended with another's face could pass for the selfie's and still pull the mean far towards a portrait.
  /// Honest frames gain less than this.
  private static let greatestGain = 0.1

  /// How many of the frames count.
  package let frameCount: Int
  private let selfie: FaceTemplate
  private let mean: FaceTemplate
  private let variance: Double

  /// A frame counts if it is turned as the selfie is, and matches the selfie itself: frames of the document's owner
  /// are no help to someone else.
  package init(selfie: View, frames: [View], passDistance: Double, turn: Double = turn) {
    let kept = frames.filter {
      abs($0.yaw - selfie.yaw) < turn && $0.template.distance(to: selfie.template) <= passDistance
    }
    let templates = ([selfie] + kept).map(\.template)
    let mean = FaceTemplate(meanOf: templates)
    self.selfie = selfie.template
    self.mean = mean
    frameCount = kept.count
    variance = templates.reduce(0) { $0 + $1.squaredDistance(to: mean) } / Double(templates.count)
  }

  package func distance(to portrait: FaceTemplate) -> Double {
    let together = (mean.squaredDistance(to: portrait) + Self.varianceKept * variance).squareRoot()
    return max(together, selfie.distance(to: portrait) - Self.greatestGain)
  }
}
