import Imaging

extension EdgeLine {
  private static let mostLines = 70
  private static let shortestSegment = 9.0

  /// Segments that continue each other, as an edge does past a finger or a shadow.
  private struct Run {
    private(set) var start: Point
    private(set) var end: Point
    /// Of the segments, without the gaps.
    private(set) var length: Double

    init(_ segment: Segment) {
      start = segment.start
      end = segment.end
      length = (end - start).length
    }

    var direction: Point { (end - start) / (end - start).length }

    /// False if the segment lies off its line.
    mutating func absorb(_ segment: Segment) -> Bool {
      let direction = direction
      let step = segment.end - segment.start
      let span = (end - start).length
      let middle = (start + end) / 2
      let distance = ((segment.start + segment.end) / 2 - middle).length
      let offsets = [segment.start, segment.end].map { abs(($0 - middle).dot(direction.turned)) }
      guard abs(step.dot(direction.turned)) < 0.07 * step.length, distance < 2 * span,
        offsets.allSatisfy({ $0 < 1 + distance / span })
      else { return false }
      for point in [segment.start, segment.end] {
        if (point - start).dot(direction) < 0 { start = point }
        if (point - end).dot(direction) > 0 { end = point }
      }
      length += step.length
      return true
    }
  }

  /// The lines with the longest edges among `segments`.
  static func lines(from segments: [Segment], in picture: Picture) -> [EdgeLine] {
    let measured = segments.map { (segment: $0, length: ($0.end - $0.start).length) }
    var runs: [Run] = []
    for (segment, _) in measured.filter({ $0.length >= shortestSegment }).sorted(by: { $0.length > $1.length }
    ) {
      if !runs.indices.contains(where: { runs[$0].absorb(segment) }) { runs.append(Run(segment)) }
    }
    // A table's grain runs one way, and would otherwise crowd out the two edges that cross it.
    var kept: [Run] = []
    for run in runs.sorted(by: { $0.length > $1.length }) where kept.count < mostLines {
      let direction = run.direction
      let parallels = kept.count { abs($0.direction.dot(direction.turned)) < 0.03 }
      if parallels < mostLines / 4 { kept.append(run) }
    }
    return kept.map { EdgeLine(through: ($0.start + $0.end) / 2, along: $0.direction, in: picture) }
  }
}
