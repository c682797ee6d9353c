// How well a picture was taken, as a `Quality`, and its `perceptualHash`, by which a copy of it is recognised.
import Imaging

/// Each from 0 to 1.
package struct Quality: Sendable {
  /// How much of the strongest edges a further blur takes away, in the direction where that is least.
  package let sharpness: Double
  /// The share that is burnt out.
  package let glare: Double
  package let brightness: Double

  private static let burntLevel: UInt8 = 248

  /// White that reaches the picture's border is taken for paper or a wall, and not for glare.
  package init(ofScene picture: Picture) {
    // At this size and softness, a white gap between two letters is no longer white.
    let small = picture.fitted(within: 500).blurred(sigma: picture.longestSide >= 500 ? 0.7 : 0).fitted(
      within: 250)
    self.init(picture.grey, burnt: small.marked(from: Self.burntLevel).clearedFromBorder)
  }

  package init(ofFace face: Picture) { self.init(face.grey, burnt: face.marked(from: Self.burntLevel)) }

  private init(_ levels: Grey, burnt: Grey) {
    // The first blur keeps a sensor's noise from passing for detail, and `floor` does so in a flat picture.
    let floor = 2.0
    let fine = levels.blurred(sigma: 0.7)
    let coarse = levels.blurred(sigma: 2.5)
    let kept = [(1, 0), (0, 1), (1, 1), (-1, 1)].map { across, down in
      (coarse.strongestSlope(across: across, down: down) + floor)
        / (fine.strongestSlope(across: across, down: down) + floor)
    }
    sharpness = max(0, 1 - kept.reduce(0, max))
    glare = burnt.mean
    brightness = levels.mean
  }
}

extension Grey {
  /// The mean of the steepest hundredth of the slopes, since most of a sharp picture is smooth too.
  fileprivate func strongestSlope(across: Int, down: Int) -> Double {
    let counts = slopeCounts(across: across, down: down)
    let wanted = counts.reduce(0, +) / 100 + 1
    var left = wanted
    var sum = 0
    for (slope, count) in counts.enumerated().reversed() {
      sum += min(left, count) * slope
      left -= min(left, count)
    }
    return Double(sum) / Double(wanted)
  }
}
