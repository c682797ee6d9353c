import Glibc
import Imaging

extension Outline {
  /// A front's print leaves about this share of its width and height free on each side.
  private static let printMargin = 0.025

  /// The rectangle around all the print, for a copy on which the card's edges are lost in the paper.
  init?(aroundPrintOn page: Grey) {
    let paper = page.closed(side: page.longestSide / 8)
    let marks = page.pixels.indices.filter { Int(page.pixels[$0]) * 10 < Int(paper.pixels[$0]) * 7 }
    guard marks.count > 100 else { return nil }
    let points = stride(from: 0, to: marks.count, by: marks.count / 3000 + 1).map {
      Point(Double(marks[$0] % page.width), Double(marks[$0] / page.width)) + 0.5
    }
    let directions = stride(from: 0.0, to: .pi, by: .pi / 360).map { Point(cos($0), sin($0)) }
    let bunchings = directions.map { Self.bunching(of: points, along: $0, reach: 2 * page.longestSide) }
    let along = zip(directions, bunchings).max { $0.1 < $1.1 }?.0 ?? Point(1, 0)
    let places = points.map { Point($0.dot(along), $0.dot(along.turned)) }
    let first = places.reduce(places[0], pointwiseMin)
    let size = places.reduce(places[0], pointwiseMax) - first
    let margin = size * Self.printMargin + 0.5
    self.init(
      around: [Point(0, 0), Point(1, 0), Point(1, 1), Point(0, 1)].map { corner in
        let place = first - margin + corner * (size + 2 * margin)
        return along * place.x + along.turned * place.y
      })
  }

  /// Seen along its own lines, print falls into rows with sharp edges.
  private static func bunching(of points: [Point], along direction: Point, reach: Int) -> Int {
    var rows = [Int](repeating: 0, count: 2 * reach)
    for point in points { rows[Int(point.dot(direction.turned) + Double(reach)) / 2] += 1 }
    return zip(rows, rows.dropFirst()).reduce(0) { $0 + ($1.0 - $1.1) * ($1.0 - $1.1) }
  }
}
