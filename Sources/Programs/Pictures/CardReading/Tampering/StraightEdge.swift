import Glibc
import Imaging

/// The strongest straight edge that runs about level through a part of a card.
struct StraightEdge {
  /// The change of colour that it must have along most of its length, in levels.
  private static let leastContrast = 8.0
  private static let mostDegrees = 9.0

  /// A share of the card's height.
  let place: Double
  /// Clockwise.
  let degrees: Double

  /// Nil if there is none. `along` is in shares of the width, and `within` of the height.
  init?(along: ClosedRange<Double>, within: ClosedRange<Double>, of card: Picture) {
    let columns = along.pixels(of: card.width).filter { $0 % 3 == 0 }
    let middle = columns[columns.count / 2]
    func slope(_ degrees: Double) -> [SIMD2<Int>] {
      columns.map { SIMD2($0, Int((Double($0 - middle) * tan(degrees * .pi / 180)).rounded())) }
    }
    var best = (degrees: 0.0, row: 0, strength: -1.0)
    // From level outwards, since close angles meet the same pixels and the first of them wins.
    for degrees in stride(from: 0, through: Self.mostDegrees, by: 0.25).flatMap({ [$0, -$0] }) {
      let pixels = slope(degrees)
      for row in within.pixels(of: card.height) {
        let strength = Self.strength(of: pixels.map { card.change(x: $0.x, y: row + $0.y) })
        if strength > best.strength { best = (degrees, row, strength) }
      }
    }
    let pixels = slope(best.degrees).map { $0 &+ SIMD2(0, best.row) }
    let changes = pixels.map { card.change(x: $0.x, y: $0.y) }
    let usual = changes.reduce(.zero, +)
    let least = Self.leastContrast * (usual * usual).sum().squareRoot()
    guard changes.count(where: { ($0 * usual).sum() > least }) * 10 >= changes.count * 8 else { return nil }

    place = Double(best.row) / Double(card.height)
    degrees = best.degrees
  }

  /// An edge changes the colour one way all along. Letters change it both ways, and each counts for little more
  /// than a faint edge does.
  private static func strength(of changes: [SIMD3<Double>]) -> Double {
    let total = changes.reduce(.zero) { $0 + $1 / (($1 * $1).sum().squareRoot() + 25) }
    return (total * total).sum()
  }
}

extension Picture {
  /// Between the pixels above and below.
  fileprivate func change(x: Int, y: Int) -> SIMD3<Double> {
    guard y > 0, y < height - 1 else { return .zero }
    func change(_ channel: Int) -> Double {
      Double(Int(self[x, y + 1, channel]) - Int(self[x, y - 1, channel]))
    }
    return SIMD3(change(0), change(1), change(2))
  }
}
