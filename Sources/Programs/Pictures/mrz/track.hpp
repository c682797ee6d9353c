#pragma once

#include "mrz/rows.hpp"
#include "mrz/tile.hpp"

namespace pictures::mrz {

/// The frames of a line's characters, in reading order.
using Track = std::vector<Frame>;

/// In pitches. The standard puts lines 1.7 to 2.5 apart.
constexpr float closestLines = 1.3f, farthestLines = 3.1f;

/// Upright, square frames on a smooth curve through the row.
Track trackThrough(const Row& row);

/// Each frame as its neighbours would have it, by local regression: a page bends, but it does not jump.
Track smoothed(const Track& track, const std::vector<float>& weights);

/// The same line, read the other way up.
Track reversed(Track track);

/// Continued straight on by `count` frames at each end.
Track lengthened(Track track, int count);

} // namespace pictures::mrz
