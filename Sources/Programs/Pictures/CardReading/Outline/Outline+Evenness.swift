import Imaging

extension Outline {
  private static let samplesOnSide = 16
  /// Shares of the way from an edge to the middle.
  private static let insets = [0.025, 0.045]
  /// Of a colour's shares of red and of green, which a shadow does not change.
  private static let hueTolerance = 0.016

  /// The share of the margin just inside that has one hue and no sudden change of brightness. A card's margin is
  /// even, so an outline that takes in some of the table scores less.
  func evenness(in picture: Picture) -> Double {
    let centre = centre
    var colours: [SIMD3<Double>] = []
    for (start, end) in sides {
      for step in 1...Self.samplesOnSide {
        let onEdge = start + (end - start) * (Double(step) / Double(Self.samplesOnSide + 1))
        for inset in Self.insets { colours.append(picture.colour(at: onEdge + (centre - onEdge) * inset)) }
      }
    }
    let hues = colours.map { $0 / $0.sum() }
    // The key path to a vector's lane is not optimised away, and costs more than the rest.
    let reds = hues.map { $0.x }
    let greens = hues.map { $0.y }
    let usual = Point(reds.sorted()[hues.count / 2], greens.sorted()[hues.count / 2])
    let even = colours.indices.count { index in
      let change = colours[index].sum() / colours[(index + 1) % colours.count].sum()
      return (Point(hues[index].x, hues[index].y) - usual).length < Self.hueTolerance
        && abs(change - 1) < 0.07
    }
    return Double(even) / Double(colours.count)
  }
}

extension Picture {
  /// Of the nearest pixel. It is never black, so that it has a hue.
  fileprivate func colour(at place: Point) -> SIMD3<Double> {
    let x = min(max(Int(place.x), 0), width - 1)
    let y = min(max(Int(place.y), 0), height - 1)
    return SIMD3(Double(self[x, y, 0]), Double(self[x, y, 1]), Double(self[x, y, 2])) + 8
  }
}
