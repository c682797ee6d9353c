#pragma once

#include "faces/models.hpp"
#include "faces/search.hpp"
#include "quality.hpp"

namespace pictures {

struct Face {
  double eyeDistance = 0;
  /// How far the nose lies to the picture's right of the eyes' middle, in eye distances.
  double yaw = 0;
  /// Clockwise degrees.
  double roll = 0;
  Quality quality;
  Picture chip;
};

Face examine(const Picture& picture, const Sighting& sighting, const Locator& locator);
Descriptor describe(const Face& face, const Subject& subject, const Network& network);

} // namespace pictures
