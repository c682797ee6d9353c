#pragma once

#include "mrz/matcher.hpp"
#include "mrz/track.hpp"

namespace pictures::mrz {

/// A line of OCR-B, with what each of its characters looks like.
struct Line {
  Track track;
  std::vector<Match> matches;
  /// The medians of its characters.
  float misfit = 1, contrast = 0;

  const Frame& middle() const { return track[track.size() / 2]; }
  /// Whether the point is on one of its characters.
  bool covers(Point point) const;
};

/// A quick look at a few characters, either way up. Low for OCR-B.
float roughMisfit(const Pyramid& pyramid, const Track& track);

/// Finds which way up the text is, follows it to both its ends, and fits the frames and the look to it.
std::optional<Line> fitLine(const Pyramid& pyramid, const Track& start);

} // namespace pictures::mrz
