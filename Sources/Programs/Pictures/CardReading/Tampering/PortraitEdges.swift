import Imaging

/// The edges of a front's portrait. One that is printed is square to the card and of its usual size. A photograph
/// laid over it by hand, large enough to hide it, is seldom both. A shadow along an edge is no sign, since dark hair
/// looks the same.
struct PortraitEdges {
  private static let mostDegrees = 0.9
  /// How far past its usual place an edge may lie, as shares of the card.
  private static let mostRise = 0.042
  private static let mostSpread = 0.02

  private let top: StraightEdge?
  private let left: StraightEdge?
  private let right: StraightEdge?

  init(on card: Picture) {
    top = StraightEdge(along: 0.06...0.27, within: 0.28...0.44, of: card)
    // Each side is turned to the top.
    left = StraightEdge(along: 0.07...0.55, within: 0.012...0.075, of: card.turned(quarters: 1))
    right = StraightEdge(along: 0.45...0.93, within: 0.61...0.75, of: card.turned(quarters: 3))
  }

  /// A sign from 1. Nil if its top and right do not show, as with a portrait whose background is the card's.
  var misfit: Double? {
    let edges = [top, right].compactMap { $0 }
    guard !edges.isEmpty else { return nil }
    // An outline that is a little off leans one edge. A turned photograph leans both, the same way.
    let lean = abs(edges.reduce(0) { $0 + $1.degrees }) / 2
    let rise = top.map { Front.portrait.down.lowerBound - $0.place } ?? 0
    // Print that is shifted as a whole moves both sides.
    let shift = left.map { max(0, $0.place - Front.portrait.across.lowerBound) } ?? 0.005
    let spread = right.map { 1 - $0.place - Front.portrait.across.upperBound - shift } ?? 0
    return max(lean / Self.mostDegrees, rise / Self.mostRise, spread / Self.mostSpread)
  }
}
