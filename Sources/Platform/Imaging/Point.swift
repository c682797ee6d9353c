/// A place or a step in a picture: across, then down. The top left pixel covers the square from (0, 0) to (1, 1).
@usableFromInline package typealias Point = SIMD2<Double>

extension Point {
  @inlinable package var length: Double { dot(self).squareRoot() }

  /// A quarter turn clockwise: from the way that Latin text runs to the way that its lines follow each other.
  @inlinable package var turned: Point { Point(-y, x) }

  @inlinable package func dot(_ other: Point) -> Double { x * other.x + y * other.y }
}
