import Imaging
import JSON

/// Signs that a picture is not of an untouched card. Each runs from 0 to 1, and is a sign from 0.5; nil if it could
/// not be measured.
package struct Tampering: Sendable, JSONValue {
  /// A flag's redness over its surroundings' is about 0.7, and falls with glare and wear.
  private static let leastRedness = 0.08

  package private(set) var overlay: Double?
  package let screen: Double?
  package private(set) var photocopy: Double?

  package init(_ card: Card, in picture: Picture) {
    screen = ScreenPattern.measure(around: card.outline, in: picture).map(Self.scaled)
    // Nothing is known of the back's colours, and it has no portrait.
    guard case .front = card.side else { return }
    let straight = picture.straightened(card.outline, width: Ink.cardWidth)
    overlay = PortraitEdges(on: straight).misfit.map(Self.scaled)
    let redness = Self.redness(of: straight.cropped(to: Front.flag)) - Self.redness(of: straight)
    photocopy = Self.scaled(2 - redness / Self.leastRedness)
  }

  package var json: JSON { .withNulls(["overlay": overlay, "screen": screen, "photocopy": photocopy]) }

  /// From a measure that is a sign from 1.
  private static func scaled(_ measure: Double) -> Double {
    (min(max(measure / 2, 0), 1) * 1000).rounded() / 1000
  }

  private static func redness(of picture: Picture) -> Double {
    let colour = picture.resized(width: 1, height: 1).pixels.map(Double.init)
    return (colour[0] - colour[1]) / (colour[0] + colour[1] + 20)
  }
}
