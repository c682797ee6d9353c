#pragma once

#include <string_view>

#include "faces/locator.hpp"

namespace pictures {

/// What a picture should show, and so how it is searched.
struct Subject {
  std::string_view name;
  /// The pixels of its longer side that are worth decoding.
  int detail;
  /// The sizes at which it is searched in turn. Each costs more than the last, and finds smaller faces.
  std::vector<int> sides;
  /// Once the way up is known, it is searched at this size at least, so that no second face is missed.
  int thoroughSide;
  /// Whether the face is a print, under a security pattern.
  bool isPrinted;
  /// Whether its mirror image is described too, which steadies a descriptor at twice the cost.
  bool isDescribedTwice = true;

  static const Subject* named(std::string_view name);
};

struct Findings {
  /// The clockwise quarter turns that stand the picture upright.
  int quarters = 0;
  /// In the upright picture, largest first.
  std::vector<Sighting> sightings;
};

Findings search(const Grey& picture, const Subject& subject, const Locator& locator);

} // namespace pictures
