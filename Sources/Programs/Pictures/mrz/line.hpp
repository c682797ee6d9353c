#pragma once

#include "mrz/matcher.hpp"
#include "mrz/track.hpp"

namespace pictures::mrz {

/// A line of OCR-B, with what each of its characters looks like.
struct Line {
  Track track;
  Look look;
  std::vector<Match> matches;
  /// The medians of its characters.
  float misfit = 1, contrast = 0;

  const Frame& middle() const { return track[track.size() / 2]; }
  /// Whether the point is on one of its characters.
  bool covers(Point point) const;
};

/// Follows the text to both its ends, and fits the frames and the look to it. `track` is the right way up.
std::optional<Line> fitLine(const Pyramid& pyramid, Track track, Look look);

} // namespace pictures::mrz
