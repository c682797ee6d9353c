#pragma once

#include <string>

#include "picture.hpp"

namespace pictures {

/// Each from 0 to 1.
struct Quality {
  /// How much of the strongest edges a further blur takes away, in the direction where that is least.
  double sharpness = 0;
  /// The share that is burnt out.
  double glare = 0;
  double brightness = 0;
};

/// White that reaches the picture's border is taken for paper or a wall, and not for glare.
Quality qualityOfScene(const Picture& picture);
Quality qualityOfFace(const Picture& face);

/// Sixteen hexadecimal digits, most of whose bits outlive resizing and compression.
std::string perceptualHash(const Grey& picture);

} // namespace pictures
