import Imaging

/// A card's portrait, cut out of its photograph and straightened, with about as many pixels as it had there.
package struct Portrait {
  package let picture: Picture
  /// The clockwise quarter turns that stand the photograph nearest to upright.
  package let quarters: Int
  private let corners: [Point]
  private let photographSize: Point

  /// The corners are in pixels, clockwise from the portrait's own top left.
  package init(corners: [Point], in photograph: Picture) {
    let across = (corners[1] - corners[0] + corners[2] - corners[3]) / 2
    let down = (corners[3] - corners[0] + corners[2] - corners[1]) / 2
    func side(_ step: Point) -> Int { min(max(1, Int(step.length)), photograph.longestSide) }
    self.corners = corners
    photographSize = Point(Double(photograph.width), Double(photograph.height))
    picture = photograph.straightened(corners: corners, width: side(across), height: side(down))
    quarters = abs(across.x) >= abs(across.y) ? (across.x > 0 ? 0 : 2) : (across.y > 0 ? 3 : 1)
  }

  /// Where a point of the portrait lies in the photograph, once that is turned by `quarters`.
  package func placeInUprightPicture(_ point: Point) -> Point {
    let share = point / Point(Double(picture.width), Double(picture.height))
    let top = corners[0] + (corners[1] - corners[0]) * share.x
    let bottom = corners[3] + (corners[2] - corners[3]) * share.x
    let fromMiddle = (0..<quarters).reduce(top + (bottom - top) * share.y - photographSize / 2) { step, _ in
      step.turned
    }
    return fromMiddle
      + (quarters.isMultiple(of: 2) ? photographSize : Point(photographSize.y, photographSize.x)) / 2
  }
}
