#pragma once

#include "mrz/matcher.hpp"
#include "mrz/track.hpp"

namespace pictures::mrz {

/// What a few of a track's characters look like, before anything is fitted.
struct Glance {
  /// Low for OCR-B.
  float misfit = 0;
  int fillers = 0;
};

/// The better of the two ways up.
Glance glanceAt(const Pyramid& pyramid, const Track& track);

/// The track the right way up, with about the lean and the height that perspective gives its characters.
Track bestPosture(const Pyramid& pyramid, const Track& track);

/// The track of the text just below this one (`side` is 1) or just above it (-1), if there is any.
std::optional<Track> trackBeside(const Pyramid& pyramid, const Track& track, int side);

} // namespace pictures::mrz
