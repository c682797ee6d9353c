import Imaging

/// The top and right edges of a front's portrait. One that is printed is square to the card, within its place and
/// flat. A photograph laid over it by hand, large enough to hide it, is seldom all three.
struct PortraitEdges {
  private static let mostDegrees = 1.1
  /// How far past its usual place an edge may lie, as shares of the card.
  private static let mostRise = 0.045
  private static let mostSpread = 0.025
  /// The share of the light that a shadow may take along one edge and not the other.
  private static let mostShadow = 0.035

  private let top: StraightEdge?
  private let right: StraightEdge?

  init(on card: Picture) {
    top = StraightEdge(along: 0.06...0.27, within: 0.28...0.44, of: card)
    // Turned so that the portrait's right edge is its top.
    right = StraightEdge(along: 0.45...0.93, within: 0.61...0.75, of: card.turned(quarters: 3))
  }

  /// A sign from 1. Nil if neither edge shows, as with a portrait whose background is the card's.
  var misfit: Double? {
    let edges = [top, right].compactMap { $0 }
    guard !edges.isEmpty else { return nil }
    // An outline that is a little off leans one edge. A turned photograph leans both, the same way.
    let lean = abs(edges.reduce(0) { $0 + $1.degrees }) / 2
    let rise = top.map { Front.portrait.down.lowerBound - $0.place } ?? 0
    let spread = right.map { 1 - $0.place - Front.portrait.across.upperBound } ?? 0
    // A printed frame darkens both edges alike.
    let shadow = abs((top?.trough ?? 0) - (right?.trough ?? 0))
    return max(
      lean / Self.mostDegrees, rise / Self.mostRise, spread / Self.mostSpread, shadow / Self.mostShadow)
  }
}
