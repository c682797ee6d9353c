import Imaging

/// A patch of ink that could be one character.
struct Blob {
  let centre: Point
  let diameter: Double

  /// From the octagon around the patch, whose centre and size hardly change when the page is turned.
  init(outline: [Point]) {
    var low = SIMD4<Double>(repeating: .infinity)
    var high = -low
    for point in outline {
      let place = SIMD4(point.x, point.y, point.x + point.y, point.x - point.y)
      low = pointwiseMin(low, place)
      high = pointwiseMax(high, place)
    }
    let middle = (low + high) / 2
    centre = (middle.lowHalf + Point(middle.z + middle.w, middle.z - middle.w) / 2) / 2
    diameter = ((high - low) * SIMD4(1, 1, 0.707, 0.707)).max() + 1
  }

  /// An OCR-B character is about as high as its cell is wide.
  func suits(pitch: Double) -> Bool { diameter > 0.6 * pitch && diameter < 1.7 * pitch }
}

/// Tells ink from paper by the lightest and darkest pixels nearby, so that a shadow does not matter.
struct Ink {
  private static let diameters = 5.0...40.0

  private let picture: Grey
  private let lightest: Grey
  private let darkest: Grey

  init(in picture: Grey) {
    self.picture = picture
    lightest = picture.extremes(.lightest, block: 4, reach: 2)
    darkest = picture.extremes(.darkest, block: 4, reach: 2)
  }

  /// A pixel is ink when it lies over `depth` of the way from the lightest pixel near it to the darkest.
  func blobs(depth: Double) -> [Blob] {
    let levels = zip(lightest.pixels, darkest.pixels).map { paper, ink in
      paper - ink < 12 + paper / 10 ? 0 : UInt8(Double(paper) - depth * Double(paper - ink))
    }
    var blobs: [Blob] = []
    picture.forEachDarkPatch(under: Grey(width: lightest.width, height: lightest.height, pixels: levels)) {
      let blob = Blob(outline: $0)
      if Self.diameters.contains(blob.diameter) { blobs.append(blob) }
    }
    return blobs
  }
}
