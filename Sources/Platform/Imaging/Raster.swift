// Pictures in memory, and OpenCV's operations on them. `Grey` and `Picture` are values, and each operation of a
// `Raster` returns a new one. All of it runs on the caller's thread, so a process may fork at any time.
import Basics
import COpenCV

/// Eight bits a channel, row by row from the top left, with no padding. It has at least one pixel.
package protocol Raster: Sendable, Equatable {
  static var channels: Int { get }
  var width: Int { get }
  var height: Int { get }
  var pixels: Bytes { get }

  init(width: Int, height: Int, pixels: Bytes)
}

/// One level for each pixel, from 0 for black to 255 for white.
@usableFromInline package struct Grey: Raster {
  package static let channels = 1
  @usableFromInline package let width: Int
  @usableFromInline package let height: Int
  @usableFromInline package private(set) var pixels: Bytes

  package init(width: Int, height: Int, pixels: Bytes) {
    precondition(width > 0 && height > 0 && pixels.count == width * height)
    self.width = width
    self.height = height
    self.pixels = pixels
  }

  @inlinable package subscript(x: Int, y: Int) -> UInt8 { pixels[y * width + x] }
}

/// Red, green and blue for each pixel.
@usableFromInline package struct Picture: Raster {
  package static let channels = 3
  @usableFromInline package let width: Int
  @usableFromInline package let height: Int
  @usableFromInline package private(set) var pixels: Bytes

  package init(width: Int, height: Int, pixels: Bytes) {
    precondition(width > 0 && height > 0 && pixels.count == width * height * 3)
    self.width = width
    self.height = height
    self.pixels = pixels
  }

  @inlinable package subscript(x: Int, y: Int, channel: Int) -> UInt8 {
    pixels[(y * width + x) * 3 + channel]
  }

  package var grey: Grey { derived(width: width, height: height) { cv_grey($0, $1) } }
}

extension Raster {
  package var longestSide: Int { max(width, height) }

  package init(width: Int, height: Int, level: UInt8) {
    self.init(
      width: width, height: height, pixels: Bytes(repeating: level, count: width * height * Self.channels))
  }

  /// For the shims: `fill` must write every pixel.
  package init(width: Int, height: Int, filledBy fill: (cv_raster) -> Void) {
    let size = width * height * Self.channels
    let pixels = Bytes(unsafeUninitializedCapacity: size) { buffer, count in
      fill(Self.view(of: buffer.baseAddress, width: width, height: height))
      count = size
    }
    self.init(width: width, height: height, pixels: pixels)
  }

  /// For the shims: the view is valid only within `body`.
  package func withView<Result>(_ body: (cv_raster) -> Result) -> Result {
    pixels.withUnsafeBufferPointer { body(Self.view(of: $0.baseAddress, width: width, height: height)) }
  }

  /// The raster that a shim's operation makes of this one.
  func derived<Other: Raster>(width: Int, height: Int, by operation: (cv_raster, cv_raster) -> Void) -> Other
  {
    withView { source in Other(width: width, height: height) { operation(source, $0) } }
  }

  private static func view(of pixels: UnsafePointer<UInt8>?, width: Int, height: Int) -> cv_raster {
    cv_raster(pixels: pixels, width: width, height: height, channels: channels, stride: width * channels)
  }
}
