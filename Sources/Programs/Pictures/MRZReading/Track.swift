import Glibc
import Imaging

/// Where a character lies in the picture. `along` leads to the next one, and `down` is as long on the page.
struct Frame {
  var centre: Point
  var along = Point.zero
  var down = Point.zero
}

/// The frames of a line's characters, in reading order. It is never empty.
struct Track {
  /// How far apart lines may be, in pitches. The standard puts them 1.7 to 2.5 apart.
  static let lineSpacing = 1.3..<3.1

  var frames: [Frame]

  var first: Frame { frames[0] }
  var middle: Frame { frames[frames.count / 2] }
  var last: Frame { frames[frames.count - 1] }

  /// The same line, read the other way up.
  var reversed: Track {
    Track(frames: frames.reversed().map { Frame(centre: $0.centre, along: -$0.along, down: -$0.down) })
  }

  func adjusted(_ adjust: (inout Frame) -> Void) -> Track {
    var track = self
    for index in frames.indices { adjust(&track.frames[index]) }
    return track
  }

  /// Continued straight on by `count` frames at each end.
  func lengthened(by count: Int) -> Track {
    func moved(_ frame: Frame, by steps: Int) -> Frame {
      Frame(centre: frame.centre + frame.along * Double(steps), along: frame.along, down: frame.down)
    }
    return Track(
      frames: (-count..<0).map { moved(first, by: $0) } + frames + (0..<count).map { moved(last, by: $0 + 1) }
    )
  }

  /// A zone's lines begin and end together.
  func isNextLine(after upper: Track) -> Bool {
    func isBelow(_ low: Frame, _ high: Frame) -> Bool {
      let offset = low.centre - high.centre
      let drop = offset.dot(high.along.turned) / high.down.dot(high.along.turned)
      return Self.lineSpacing.contains(drop) && (offset - high.down * drop).length < 0.8 * high.along.length
    }
    return frames.count == upper.frames.count && isBelow(first, upper.first) && isBelow(last, upper.last)
  }

  /// Each frame as its neighbours would have it, by local regression: a page bends, but it does not jump.
  func smoothed(weights: [Float]) -> Track {
    let centres = frames.map(\.centre)
    let downs = frames.map(\.down)
    return Track(
      frames: frames.indices.map { place in
        let curve = Regression<3>(centres, weights: weights, at: place, reach: 5)
        let down = Regression<2>(downs, weights: weights, at: place, reach: 20)
        return Frame(centre: curve.value, along: curve.slope, down: down.value)
      })
  }
}

extension Track {
  /// Upright, square frames on a smooth curve through the row.
  init(through row: Row) {
    let rough = Track(frames: row.map { Frame(centre: $0 ?? row[0] ?? .zero) })
    self = rough.smoothed(weights: row.map { $0 == nil ? 0 : 1 }).adjusted { $0.down = $0.along.turned }
  }
}

/// A polynomial of so many terms, fitted to the points within about `reach` places of one.
private struct Regression<let terms: Int> {
  let value: Point
  let slope: Point

  init(_ points: [Point], weights: [Float], at place: Int, reach: Float) {
    var products = Cholesky<terms>.Matrix(repeating: .init(repeating: 0))
    var xs = Cholesky<terms>.Vector(repeating: 0)
    var ys = xs
    let origin = points[points.count / 2]
    for (index, point) in points.enumerated() {
      let distance = Float(index - place) / reach
      let weight = weights[index] * expf(-distance * distance / 2)
      let powers = SIMD3(1, distance, distance * distance)
      for row in 0..<terms {
        for column in 0...row { products[row][column] += weight * powers[row] * powers[column] }
        xs[row] += weight * powers[row] * Float(point.x - origin.x)
        ys[row] += weight * powers[row] * Float(point.y - origin.y)
      }
    }
    // Keeps the curve from swinging at an end, where it has points on one side only.
    if terms == 3 { products[2][2] += 0.3 * products[0][0] }
    let equations = Cholesky(products)
    xs = equations.solve(xs)
    ys = equations.solve(ys)
    value = origin + Point(Double(xs[0]), Double(ys[0]))
    slope = Point(Double(xs[1] / reach), Double(ys[1] / reach))
  }
}
