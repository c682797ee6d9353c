import Imaging

/// A picture, then its half, its quarter and so on.
struct Pyramid {
  private(set) var levels: [Grey]

  init(_ picture: Grey) {
    levels = [picture]
    while let last = levels.last, last.longestSide >= 500, min(last.width, last.height) >= 32 {
      let even = last.cropped(left: 0, top: 0, width: last.width & ~1, height: last.height & ~1)
      levels.append(even.scaled(by: 0.5))
    }
  }

  /// The level at which a track's characters have about a tile's pixels.
  func level(for track: Track) -> Int {
    levels.indices.first { track.middle.along.length <= Double(26 << $0) } ?? levels.count - 1
  }

  func tile(in frame: Frame, level: Int) -> Tile {
    let picture = levels[level]
    let scale = 1 / Double(1 << level)
    let centre = SIMD2<Float>(frame.centre * scale - 0.5)
    let right = SIMD2<Float>(frame.along * scale) / Float(Tile.width)
    let down = SIMD2<Float>(frame.down * scale) / Float(Tile.width)
    return Tile { x, y in
      255
        - picture.level(at: centre + right * (Float(x - Tile.width / 2) + 0.5) + down * Tile.offset(ofRow: y))
    }
  }
}

extension Grey {
  /// Interpolated between four pixels. Outside the picture, or at NaN, it is that of an edge.
  @inline(__always) fileprivate func level(at place: SIMD2<Float>) -> Float {
    let x = place.x > 0 ? min(place.x, Float(width - 1)) : 0
    let y = place.y > 0 ? min(place.y, Float(height - 1)) : 0
    let left = min(Int(x), width - 2)
    let top = min(Int(y), height - 2)
    let lefts = SIMD2(Float(self[left, top]), Float(self[left, top + 1]))
    let rights = SIMD2(Float(self[left + 1, top]), Float(self[left + 1, top + 1]))
    let across = lefts + (x - Float(left)) * (rights - lefts)
    return across[0] + (y - Float(top)) * (across[1] - across[0])
  }
}
