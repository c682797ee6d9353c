import Basics
import COpenCV

/// What stands for the pixels beyond a picture's edge.
package enum Surround {
  case nearestPixel
  case black
}

extension Raster {
  /// Averages when it shrinks, and interpolates when it enlarges.
  package func resized(width: Int, height: Int) -> Self {
    guard width != self.width || height != self.height else { return self }
    return derived(width: width, height: height) { cv_resize($0, $1) }
  }

  package func scaled(by factor: Double) -> Self {
    func side(_ length: Int) -> Int { max(1, Int((Double(length) * factor).rounded())) }
    return resized(width: side(width), height: side(height))
  }

  /// Shrunk, if need be, so that neither side is over `longest`.
  package func fitted(within longest: Int) -> Self {
    longestSide <= longest ? self : scaled(by: Double(longest) / Double(longestSide))
  }

  /// Turned clockwise.
  package func turned(quarters: Int) -> Self {
    let turns = Int32(quarters & 3)
    guard turns != 0 else { return self }
    return derived(width: turns == 2 ? width : height, height: turns == 2 ? height : width) {
      cv_turn($0, $1, turns)
    }
  }

  /// With left and right exchanged.
  package var mirrored: Self { derived(width: width, height: height) { cv_mirror($0, $1) } }

  /// The part of the rectangle that lies in the picture, and at least the nearest pixel.
  package func cropped(left: Int, top: Int, width: Int, height: Int) -> Self {
    func span(from start: Int, count: Int, within length: Int) -> Range<Int> {
      let first = min(max(start, 0), length - 1)
      return first..<min(max(start + count, first + 1), length)
    }
    let columns = span(from: left, count: width, within: self.width)
    let rows = span(from: top, count: height, within: self.height)
    var kept = Bytes()
    kept.reserveCapacity(columns.count * rows.count * Self.channels)
    for row in rows {
      let start = (row * self.width + columns.lowerBound) * Self.channels
      kept += pixels[start..<start + columns.count * Self.channels]
    }
    return Self(width: columns.count, height: rows.count, pixels: kept)
  }

  /// With its edges repeated `margin` times all round.
  package func extended(by margin: Int) -> Self {
    derived(width: width + 2 * margin, height: height + 2 * margin) { cv_extend($0, $1) }
  }

  /// A quadrilateral seen in perspective, as a rectangle. The corners are in pixels, clockwise from the one that
  /// becomes the top left. Neither side of the picture may be over 32,000 pixels.
  package func straightened(
    corners: [Point], width: Int, height: Int, surround: Surround = .nearestPixel
  ) -> Self {
    precondition(corners.count == 4)
    // Interpolation skips pixels when it shrinks by much, so the picture is first averaged down.
    let widest = max((corners[1] - corners[0]).length, (corners[2] - corners[3]).length)
    let tallest = max((corners[3] - corners[0]).length, (corners[2] - corners[1]).length)
    let excess = min(widest / Double(width), tallest / Double(height))
    let source = excess > 3 ? scaled(by: 1 / excess) : excess > 1.7 ? scaled(by: 0.5) : self
    let scale = Point(Double(source.width) / Double(self.width), Double(source.height) / Double(self.height))
    // OpenCV counts from the middle of the first pixel.
    let places = corners.map { $0 * scale - 0.5 }.flatMap { [Float($0.x), Float($0.y)] }
    return source.derived(width: width, height: height) { cv_warp($0, $1, places, surround == .nearestPixel) }
  }
}
