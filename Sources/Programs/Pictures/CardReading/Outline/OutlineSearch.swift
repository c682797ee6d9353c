import Glibc
import Imaging

/// Finds where a document may lie: four straight edges that meet, in about a card's proportions.
struct OutlineSearch {
  private static let side = 400
  private static let mostFinalists = 300
  private static let mostOutlines = 5
  /// Shares of the picture's longer side. A card on a scanner's page is 0.29 wide and 0.18 high.
  private static let leastHeight = 0.12

  private let small: Picture
  private let enlargement: Double
  private let segments: [Segment]

  init(_ picture: Picture) {
    small = picture.fitted(within: Self.side)
    enlargement = Double(picture.longestSide) / Double(small.longestSide)
    segments = small.grey.segments
  }

  /// The likeliest first.
  var byBrightness: [Outline] { outlines(along: segments) }

  /// For a card that is as bright as its table, but pinker. It costs as much again.
  var byColour: [Outline] {
    let pinkness = stride(from: 0, to: small.pixels.count, by: 3).map { start in
      let red = Int(small.pixels[start])
      let green = Int(small.pixels[start + 1])
      let blue = Int(small.pixels[start + 2])
      return UInt8(clamping: 128 + 200 * (red + blue - 2 * green) / (red + green + blue + 30))
    }
    return outlines(
      along: segments + Grey(width: small.width, height: small.height, pixels: pinkness).segments)
  }

  /// For a card whose edges do not show: the picture was cut to it, or it is lost in a white page.
  var withoutEdges: [Outline] {
    [Outline(of: small), Outline(aroundPrintOn: small.grey)].compactMap { $0?.scaled(by: enlargement) }
  }

  private func outlines(along segments: [Segment]) -> [Outline] {
    let lines = EdgeLine.lines(from: segments, in: small) + EdgeLine.borders(of: small)
    let pairs = oppositeSides(among: lines)
    var found: [(outline: Outline, score: Double)] = []
    for (index, first) in pairs.enumerated() {
      for second in pairs[..<index] where abs(first.direction.dot(second.direction)) < 0.35 {
        let sides = SIMD4(first.one, second.one, first.other, second.other)
        if let candidate = candidate(sides, among: lines) { found.append(candidate) }
      }
    }
    let finalists = found.sorted { $0.score > $1.score }.prefix(Self.mostFinalists).map { outline, score in
      (outline: outline, score: score + 0.9 * outline.evenness(in: small))
    }
    var best: [Outline] = []
    for (outline, _) in finalists.sorted(by: { $0.score > $1.score }) where best.count < Self.mostOutlines {
      if !best.contains(where: { outline.isNear($0, within: 0.025) }) { best.append(outline) }
    }
    return best.map { $0.scaled(by: enlargement) }
  }

  private struct Pair {
    let one: Int
    let other: Int
    let direction: Point
  }

  private func oppositeSides(among lines: [EdgeLine]) -> [Pair] {
    let least = Self.leastHeight * Double(small.longestSide)
    return lines.indices.flatMap { one in
      (0..<one).compactMap { other in
        let first = lines[one].direction
        let alignment = first.dot(lines[other].direction)
        let gap = abs((lines[other].origin - lines[one].origin).dot(first.turned))
        guard abs(alignment) > 0.93, gap > least else { return nil }
        let sum = first + lines[other].direction * (alignment > 0 ? 1 : -1)
        return Pair(one: one, other: other, direction: sum / sum.length)
      }
    }
  }

  /// `sides` are the places in `lines` of four that follow each other. Nil if they make no card.
  private func candidate(_ sides: SIMD4<Int>, among lines: [EdgeLine]) -> (Outline, Double)? {
    var starts = SIMD4<Double>.zero
    var lengths = SIMD4<Double>.zero
    var supports = SIMD4<Double>.zero
    var overruns = SIMD4<Double>.zero
    for side in 0..<4 {
      let line = lines[sides[side]]
      let start = line.crossing(lines[sides[(side + 3) % 4]])
      let end = line.crossing(lines[sides[(side + 1) % 4]])
      // A card's corners are round, and its edges stop there, unlike a table's lines.
      let corner = (end - start) * 0.04
      supports[side] = line.support(from: start + corner, to: end - corner)
      guard supports[side] > 0.25 else { return nil }
      let tips = min(
        line.support(from: start + corner, to: start + 4 * corner),
        line.support(from: end - 4 * corner, to: end - corner))
      supports[side] = 0.7 * supports[side] + 0.3 * tips
      overruns[side] =
        (line.support(from: start - 3 * corner, to: start) + line.support(from: end, to: end + 3 * corner))
        / 2
      starts[side] = start
      lengths[side] = abs(end - start)
    }
    let longest = Double(small.longestSide)
    let misshape = abs(
      abs(log((lengths[0] + lengths[2]) / (lengths[1] + lengths[3]))) - log(Outline.proportion))
    guard misshape < 0.25, lengths.min() > Self.leastHeight * longest, lengths.max() < 1.2 * longest else {
      return nil
    }
    let size = log(lengths.sum() / longest)
    let score = supports.sum() / 4 - 0.6 * overruns.sum() / 4 - misshape * misshape * 5 + 0.2 * size
    let corners = (0..<4).map { lines[sides[$0]].origin + lines[sides[$0]].direction * starts[$0] }
    return (Outline(around: corners), score)
  }
}
