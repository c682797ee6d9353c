import Imaging

/// A rectangle on a straightened card, in shares of its width and height.
package struct Box: Sendable, Equatable {
  package let across: ClosedRange<Double>
  package let down: ClosedRange<Double>
}

extension ClosedRange<Double> {
  var length: Double { upperBound - lowerBound }

  /// The pixels that these shares of `count` pixels cover.
  func pixels(of count: Int) -> Range<Int> {
    (Int(lowerBound * Double(count))..<Int(upperBound * Double(count))).clamped(to: 0..<count)
  }
}

extension Raster {
  package func cropped(to box: Box) -> Self {
    let columns = box.across.pixels(of: width)
    let rows = box.down.pixels(of: height)
    return cropped(left: columns.lowerBound, top: rows.lowerBound, width: columns.count, height: rows.count)
  }
}

extension Grey {
  /// The level that `share` of the pixels do not pass.
  func level(atShare share: Double) -> Int {
    var counts = [Int](repeating: 0, count: 256)
    for level in pixels { counts[Int(level)] += 1 }
    var left = Int(share * Double(pixels.count))
    return counts.firstIndex { count in
      left -= count
      return left < 0
    } ?? 255
  }
}
