#pragma once

#include "mrz/point.hpp"
#include "picture.hpp"

namespace pictures::mrz {

/// A patch of ink that could be one character.
struct Blob {
  Point centre;
  float diameter = 0;
};

/// A pixel is ink when it lies over `depth` of the way from the lightest pixel near it to the darkest.
std::vector<Blob> findBlobs(const Grey& picture, float depth);

} // namespace pictures::mrz
