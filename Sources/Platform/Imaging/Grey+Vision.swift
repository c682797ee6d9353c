import COpenCV

/// A straight edge in a picture.
package struct Segment: Sendable {
  package let start: Point
  package let end: Point
}

extension Grey {
  private static let mostSegments = 4000

  /// Without the dark marks that are narrower than `side` pixels: a page without its print.
  package func closed(side: Int) -> Grey {
    derived(width: width, height: height) { cv_close($0, $1, Int32(side)) }
  }

  package var segments: [Segment] {
    var ends = [Float](repeating: 0, count: 4 * Self.mostSegments)
    let count = withView { cv_segments($0, &ends, Self.mostSegments) }
    func point(at index: Int) -> Point { Point(Double(ends[index]), Double(ends[index + 1])) + 0.5 }
    return (0..<count).map { Segment(start: point(at: 4 * $0), end: point(at: 4 * $0 + 2)) }
  }

  /// For a square: the strength of each frequency, row by row, with the negative ones in the second half.
  package var spectrum: [Float] {
    precondition(width == height && width > 1)
    var strengths = [Float](repeating: 0, count: pixels.count)
    withView { cv_spectrum($0, &strengths) }
    return strengths
  }
}
