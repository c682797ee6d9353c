#pragma once

#include <cmath>

namespace pictures::mrz {

/// A place or a step in a picture. The top left pixel covers the square from (0, 0) to (1, 1).
struct Point {
  float x = 0;
  float y = 0;

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(float factor) const { return {x * factor, y * factor}; }
  float dot(Point other) const { return x * other.x + y * other.y; }
  float length() const { return std::sqrt(dot(*this)); }
  /// A quarter turn clockwise: from the way that text runs to the way that its lines follow each other.
  Point turned() const { return {-y, x}; }
};

} // namespace pictures::mrz
