#pragma once

#include <array>
#include <complex>
#include <istream>
#include <memory>

#include "picture.hpp"

namespace pictures {

/// Across, then down.
using Point = std::complex<double>;

/// A square around a face.
struct Sighting {
  Point centre;
  double side = 0;
  /// 0 is where the detector's authors drew the line.
  double confidence = 0;
};

/// The outer and inner corners of the eye on the picture's right, those of the other, and the nose's base.
using Landmarks = std::array<Point, 5>;

/// dlib's face detector and 5-point model. Their templates take long to compile, so they stay behind this
/// header.
class Locator {
public:
  explicit Locator(std::istream& landmarkModel);
  ~Locator();

  /// Finds faces of about 72 pixels and more.
  std::vector<Sighting> sight(const Grey& picture, double leastConfidence) const;
  Landmarks landmarks(const Grey& picture, const Sighting& face) const;

private:
  struct Models;
  std::unique_ptr<Models> models;
};

} // namespace pictures
