import Imaging
import JSON

/// A picture for a browser: the whole of it, or the card in it, straightened.
package struct Conversion {
  package static let sides = 16...4096
  package static let usualSide = 2000
  /// ISO 7810's ID-1, in millimetres.
  private static let cardSize = Point(85.6, 53.98)

  /// Neither side of the result is longer. Nothing is enlarged to reach it.
  let longest: Int
  /// Clockwise from the card's own top left, in shares of the picture's width and height.
  let corners: [Point]?

  /// A card that fills only part of the picture needs more of the picture's pixels.
  var sideToDecode: Int {
    guard let corners else { return longest }
    return min(Self.sides.upperBound, Int(Double(longest) / min(1, Self.width(between: corners))))
  }

  package func apply(to picture: Picture) -> Picture {
    guard let corners else { return picture.fitted(within: longest) }
    let source = picture.fitted(within: Self.sides.upperBound)
    let places = corners.map { $0 * Point(Double(source.width), Double(source.height)) }
    let width = min(Double(longest), max(Double(Self.sides.lowerBound), Self.width(between: places)))
      .rounded()
    let height = (width * Self.cardSize.y / Self.cardSize.x).rounded()
    return source.straightened(corners: places, width: Int(width), height: Int(height))
  }

  static func corners(_ field: JSON) throws -> [Point] {
    let invalid = Form.Invalid("must be four [x, y] from -1 to 2, clockwise around a convex shape")
    let pairs = try? field.asList { pair in try pair.asList { try $0.asNumber(in: -1...2) } }
    guard let pairs, pairs.count == 4, pairs.allSatisfy({ $0.count == 2 }) else { throw invalid }
    let corners = pairs.map { Point($0) }
    let sides = (0..<4).map { corners[($0 + 1) % 4] - corners[$0] }
    guard (0..<4).allSatisfy({ sides[$0].turned.dot(sides[($0 + 1) % 4]) > 1e-6 }) else { throw invalid }
    return corners
  }

  private static func width(between corners: [Point]) -> Double {
    max((corners[1] - corners[0]).length, (corners[2] - corners[3]).length)
  }
}
