import Imaging

/// A document's four corners in a picture, in pixels, clockwise. The first side is a long one.
package struct Outline: Sendable {
  /// An ID-1 card's width over its height.
  static let proportion = 85.6 / 54

  package let corners: [Point]

  /// `corners` go round either way, from any of them.
  init(around corners: [Point]) {
    let isClockwise = (corners[1] - corners[0]).turned.dot(corners[2] - corners[1]) > 0
    let clockwise = Outline(corners: isClockwise ? corners : corners.reversed())
    self = clockwise.width >= clockwise.height ? clockwise : clockwise.starting(at: 1)
  }

  init(corners: [Point]) { self.corners = corners }

  /// The picture's own border, for a picture that was cut to the document.
  init(of picture: some Raster) {
    let size = Point(Double(picture.width), Double(picture.height))
    self.init(around: [.zero, size * Point(1, 0), size, size * Point(0, 1)])
  }

  package var width: Double { ((corners[1] - corners[0]).length + (corners[2] - corners[3]).length) / 2 }
  var height: Double { ((corners[3] - corners[0]).length + (corners[2] - corners[1]).length) / 2 }
  var centre: Point { corners.reduce(.zero, +) / 4 }
  var sides: [(start: Point, end: Point)] { zip(corners, starting(at: 1).corners).map { ($0, $1) } }
  var upsideDown: Outline { starting(at: 2) }

  /// The corners of a box on the document, as the picture shows them. Perspective is followed along the sides
  /// only, which is close enough for a box that has room to spare.
  func corners(of box: Box) -> [Point] {
    func place(_ across: Double, _ down: Double) -> Point {
      let top = corners[0] + (corners[1] - corners[0]) * across
      let bottom = corners[3] + (corners[2] - corners[3]) * across
      return top + (bottom - top) * down
    }
    return [
      place(box.across.lowerBound, box.down.lowerBound), place(box.across.upperBound, box.down.lowerBound),
      place(box.across.upperBound, box.down.upperBound), place(box.across.lowerBound, box.down.upperBound),
    ]
  }

  func scaled(by factor: Double) -> Outline { Outline(corners: corners.map { $0 * factor }) }

  /// Each corner is within `share` of the width from one of the other's.
  func isNear(_ other: Outline, within share: Double) -> Bool {
    corners.allSatisfy { corner in other.corners.contains { ($0 - corner).length < share * width } }
  }

  package func contains(_ point: Point) -> Bool {
    sides.allSatisfy { ($1 - $0).turned.dot(point - $0) >= 0 }
  }

  /// Turned over if need be, so that its top side runs along `direction`.
  package func reading(along direction: Point) -> Outline {
    (corners[1] - corners[0]).dot(direction) >= 0 ? self : upsideDown
  }

  private func starting(at first: Int) -> Outline {
    Outline(corners: Array(corners[first...] + corners[..<first]))
  }
}

extension Raster {
  func straightened(_ outline: Outline, width: Int) -> Self {
    let height = Int((Double(width) / Outline.proportion).rounded())
    return straightened(corners: outline.corners, width: width, height: height)
  }
}
