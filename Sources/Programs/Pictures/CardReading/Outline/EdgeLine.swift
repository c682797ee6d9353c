import Imaging

/// A straight line through a whole picture, which knows along which stretches the picture has an edge.
struct EdgeLine {
  /// A picture's border may be a document's edge, but is weaker evidence than an edge that is seen.
  private static let borderSupport = 0.55
  /// A change of colour that makes a sure edge, in levels.
  private static let sureContrast = 9.0

  let origin: Point
  let direction: Point
  private let reach: Int
  /// The running total of the evidence for an edge, for each pixel from `-reach`.
  private var totals = [0.0]

  init(through origin: Point, along direction: Point, in picture: Picture) {
    self.init(origin, direction, in: picture) { place in
      Self.support(at: place, along: direction, in: picture)
    }
  }

  static func borders(of picture: Picture) -> [EdgeLine] {
    Outline(of: picture).sides.map { start, end in
      let length = (end - start).length
      return EdgeLine(start, (end - start) / length, in: picture) { place in
        (place - (start + end) / 2).length <= length / 2 ? borderSupport : 0
      }
    }
  }

  private init(_ origin: Point, _ direction: Point, in picture: Picture, support: (Point) -> Double) {
    self.origin = origin
    self.direction = direction
    reach = picture.longestSide * 5 / 4
    for step in -reach..<reach {
      totals.append(totals[totals.count - 1] + support(origin + direction * Double(step)))
    }
  }

  /// How far along this line the other one crosses it.
  func crossing(_ other: EdgeLine) -> Double {
    (other.origin - origin).dot(other.direction.turned) / direction.dot(other.direction.turned)
  }

  /// The share of a stretch that lies on an edge.
  func support(from start: Double, to end: Double) -> Double {
    func total(_ place: Double) -> Double { totals[min(max(Int(place) + reach, 0), totals.count - 1)] }
    return abs(total(end) - total(start)) / max(1, abs(end - start))
  }

  /// The colour must change across the line, and more than it does along it, as it would in a cloth's weave.
  private static func support(at place: Point, along direction: Point, in picture: Picture) -> Double {
    let size = Point(Double(picture.width), Double(picture.height))
    guard all(place .>= 3 .& place .< size - 3) else { return 0 }
    func contrast(_ step: Point) -> Double {
      let first = place + step
      let second = place - step
      var most = 0
      for channel in 0..<3 {
        let change =
          Int(picture[Int(first.x), Int(first.y), channel])
          - Int(picture[Int(second.x), Int(second.y), channel])
        most = max(most, abs(change))
      }
      return Double(most)
    }
    let across = contrast(direction.turned * 1.7)
    return min(1, max(0, across - 1.5 - contrast(direction * 1.7) * 0.7) / sureContrast)
  }
}
