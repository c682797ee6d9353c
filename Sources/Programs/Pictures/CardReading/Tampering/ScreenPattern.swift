import Imaging

/// A screen's pixels lay one fine, regular pattern over all that it shows. A card's own pattern stops at its edge,
/// and so does a cloth's, so only one that is the same on both sides of the edge counts.
enum ScreenPattern {
  private static let side = 64
  /// How many times stronger than its neighbours a frequency must be.
  private static let leastProminence = 2.0
  /// JPEG's blocks are a pattern too, with these many waves in a patch and their multiples.
  private static let blockWaves = 8

  /// A sign from 1. Nil if the picture shows too little beside the card.
  static func measure(around outline: Outline, in picture: Picture) -> Double? {
    let shared = outline.sides.flatMap { start, end in
      let inward = (end - start).turned / (end - start).length * (Double(side) * 0.6)
      return [0.2, 0.5, 0.8].compactMap { share -> Double? in
        let place = start + (end - start) * share
        guard let outside = prominences(at: place - inward, in: picture),
          let inside = prominences(at: place + inward, in: picture)
        else { return nil }
        return Double(zip(inside, outside).map(min).max() ?? 0)
      }
    }
    // Noise gives one or two places a chance agreement.
    return shared.sorted(by: >).dropFirst(2).first.map { $0 / leastProminence }
  }

  /// Nil if the patch is not wholly in the picture.
  private static func prominences(at centre: Point, in picture: Picture) -> [Float]? {
    let left = Int(centre.x) - side / 2
    let top = Int(centre.y) - side / 2
    guard left >= 0, top >= 0, left + side <= picture.width, top + side <= picture.height else { return nil }
    let spectrum = picture.cropped(left: left, top: top, width: side, height: side).grey.spectrum
    func strength(_ across: Int, _ down: Int) -> Float {
      spectrum[(down & (side - 1)) * side + across & (side - 1)]
    }
    var prominences: [Float] = []
    for down in 0...side / 2 {
      for across in -side / 2..<side / 2 where isTelling(across, down) {
        // An edge or a line of print raises a whole ridge of frequencies, and so one of these neighbours.
        var around: Float = 20
        for step in -3..<3 {
          around = max(around, strength(across + step, down - 3), strength(across - step, down + 3))
          around = max(around, strength(across + 3, down + step), strength(across - 3, down - step))
        }
        prominences.append(strength(across, down) / around)
      }
    }
    return prominences
  }

  private static func isTelling(_ across: Int, _ down: Int) -> Bool {
    across * across + down * down > 36 && !(across % blockWaves == 0 && down % blockWaves == 0)
  }
}
