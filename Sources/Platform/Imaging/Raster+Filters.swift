import COpenCV

extension Raster {
  /// Gaussian, with `sigma` in pixels.
  package func blurred(sigma: Double) -> Self {
    sigma > 0 ? derived(width: width, height: height) { cv_blur($0, $1, sigma) } : self
  }

  /// White where every channel reaches `level`, and black elsewhere.
  package func marked(from level: UInt8) -> Grey {
    derived(width: width, height: height) { cv_mark_from($0, $1, Int32(level)) }
  }
}

extension Grey {
  package enum Extreme {
    case lightest, darkest
  }

  /// From 0 for black to 1 for white.
  package var mean: Double { withView { cv_mean($0) } / 255 }

  /// For a picture in black and white: without the white patches that touch its border.
  package var clearedFromBorder: Grey {
    derived(width: width, height: height) { cv_clear_from_border($0, $1) }
  }

  /// One pixel for each whole square of `block` pixels: the extreme of the squares within `reach` squares of it.
  package func extremes(_ extreme: Extreme, block: Int, reach: Int) -> Grey {
    derived(width: width / block, height: height / block) {
      cv_extremes($0, $1, Int32(block), Int32(reach), extreme == .lightest)
    }
  }

  /// For each difference from 0 to 255, how many pixels have it between their two neighbours along a step of
  /// one pixel. Of a tall picture, only every third row is counted.
  package func slopeCounts(across: Int, down: Int) -> [Int] {
    var counts = [Float](repeating: 0, count: 256)
    let rowStep: Int32 = height < 300 ? 1 : 3
    if min(width, height) > 2 {
      withView { cv_count_slopes($0, Int32(across), Int32(down), rowStep, &counts) }
    }
    return counts.map { Int($0) }
  }

  /// The vertices of the outline of each patch that is darker than its threshold, from the top. `thresholds` has
  /// one pixel for each square, as `extremes` gives.
  package func forEachDarkPatch(under thresholds: Grey, _ body: ([Point]) -> Void) {
    typealias Body = ([Point]) -> Void
    withoutActuallyEscaping(body) { body in
      withUnsafePointer(to: body) { context in
        withView { levels in
          thresholds.withView { limits in
            cv_outlines(levels, limits, UnsafeMutableRawPointer(mutating: context)) {
              context, outline, count in
              let pixels = UnsafeBufferPointer(start: outline, count: count)
              context?.load(as: Body.self)(pixels.map { Point(Double($0.x), Double($0.y)) + 0.5 })
            }
          }
        }
      }
    }
  }
}
