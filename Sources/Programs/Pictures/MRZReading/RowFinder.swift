import Imaging

/// The centres of evenly spaced blobs, in either direction. A place is nil where its blob was not found.
typealias Row = [Point?]

/// Finds the rows that could be a line of a zone, or a good part of one.
struct RowFinder {
  private struct Link {
    let place: Int
    let blob: Int
  }

  private static let fewestBlobs = 8
  /// A longer row is a pattern, such as a tablecloth's.
  private static let mostPlaces = 52
  private static let squareSide = 16.0

  private let blobs: [Blob]
  private let lastSquare: SIMD2<Int>
  /// The blobs in each square of the picture, row by row.
  private var squares: [[Int]]

  init(_ blobs: [Blob], in picture: Grey) {
    self.blobs = blobs
    lastSquare = SIMD2(picture.width, picture.height) / Int(Self.squareSide)
    squares = Array(repeating: [], count: (lastSquare.x + 1) * (lastSquare.y + 1))
    for (index, blob) in blobs.enumerated() {
      let square = square(of: blob.centre)
      squares[square.y * (lastSquare.x + 1) + square.x].append(index)
    }
  }

  func rows() -> [Row] {
    var isTaken = [Bool](repeating: false, count: blobs.count)
    var rows: [Row] = []
    for (first, blob) in blobs.enumerated() where !isTaken[first] {
      forEachBlob(within: 1.5 * blob.diameter, of: blob.centre) { second in
        guard second > first, !isTaken[first], !isTaken[second] else { return }
        let pitch = (blobs[second].centre - blob.centre).length
        guard blob.suits(pitch: pitch), blobs[second].suits(pitch: pitch) else { return }
        let chain = grown([Link(place: 0, blob: first), Link(place: 1, blob: second)])
        let places = chain[chain.count - 1].place - chain[0].place + 1
        guard chain.count >= max(Self.fewestBlobs, places * 6 / 10) else { return }
        var row = Row(repeating: nil, count: places)
        for link in chain {
          isTaken[link.blob] = true
          row[link.place - chain[0].place] = blobs[link.blob].centre
        }
        if places <= Self.mostPlaces { rows.append(row) }
      }
    }
    return rows
  }

  /// Continued at one end, then at the other.
  private func grown(_ start: [Link]) -> [Link] {
    var chain = start
    for _ in 0..<2 {
      while chain[chain.count - 1].place - chain[0].place < Self.mostPlaces, let link = next(after: chain) {
        chain.append(link)
      }
      chain = chain.reversed().map { Link(place: -$0.place, blob: $0.blob) }
    }
    return chain
  }

  /// The next blob on the straight line through the last few, which lets a chain follow a bent page.
  private func next(after chain: [Link]) -> Link? {
    let recent = chain.suffix(10)
    let middle = recent.reduce(Point.zero) { $0 + blobs[$1.blob].centre } / Double(recent.count)
    let middlePlace = Double(recent.reduce(0) { $0 + $1.place }) / Double(recent.count)
    var step = Point.zero
    var spread = 0.0
    for link in recent {
      let offset = Double(link.place) - middlePlace
      step += (blobs[link.blob].centre - middle) * offset
      spread += offset * offset
    }
    step /= spread
    let following = chain[chain.count - 1].place + 1
    for place in following...following + min(chain.count / 3, 5) {
      var found: Int?
      forEachBlob(within: 0.27 * step.length, of: middle + step * (Double(place) - middlePlace)) {
        if blobs[$0].suits(pitch: step.length) { found = $0 }
      }
      if let found { return Link(place: place, blob: found) }
    }
    return nil
  }

  private func forEachBlob(within radius: Double, of place: Point, _ body: (Int) -> Void) {
    let low = square(of: place - radius)
    let high = square(of: place + radius)
    for y in low.y...high.y {
      for x in low.x...high.x {
        for index in squares[y * (lastSquare.x + 1) + x] where (blobs[index].centre - place).length <= radius
        {
          body(index)
        }
      }
    }
  }

  private func square(of place: Point) -> SIMD2<Int> {
    SIMD2(Int(place.x / Self.squareSide), Int(place.y / Self.squareSide))
      .clamped(lowerBound: .zero, upperBound: lastSquare)
  }
}
