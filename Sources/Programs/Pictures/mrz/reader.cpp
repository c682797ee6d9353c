#include "mrz/reader.hpp"

#include "mrz/glance.hpp"
#include "mrz/layout.hpp"
#include "mrz/verdict.hpp"

#include <algorithm>

namespace pictures::mrz {
namespace {

constexpr float worstRoughMisfit = 0.25f;
// These bound the time that a page full of text can take.
constexpr int mostRowsGlancedAt = 400, mostLinesFitted = 14;
/// A zone with no more than these was found and fitted well, and a further search would not clear them.
constexpr int fewDoubts = 8;

bool isWhole(const Line& line) { return linesOfLength(static_cast<int>(line.track.size())) > 0; }

/// A zone's lines begin and end together.
bool follows(const Line& lower, const Line& upper) {
  const auto isBelow = [](const Frame& low, const Frame& high) {
    const Point offset = low.centre - high.centre, across = high.along.turned();
    const float drop = offset.dot(across) / high.down.dot(across);
    return drop > closestLines && drop < farthestLines &&
           (offset - high.down * drop).length() < 0.8f * high.along.length();
  };
  return lower.track.size() == upper.track.size() && isBelow(lower.track.front(), upper.track.front()) &&
         isBelow(lower.track.back(), upper.track.back());
}

/// Other text has no fillers.
bool belongsToZone(const Line& line) {
  const auto isFiller = [](const Match& match) {
    return alphabet[match.best] == '<' && match.misfit() < 0.15f;
  };
  return std::count_if(line.matches.begin(), line.matches.end(), isFiller) >= 5;
}

int doubts(const Reading& reading) {
  int count = reading.lines.empty() ? 100 : 0;
  for (const std::string& line : reading.lines) count += std::count(line.begin(), line.end(), '?');
  return reading.valid ? -1 : count;
}

/// Lines found at different scales and thresholds are pooled, since light may favour one in each.
class Search {
public:
  explicit Search(const Grey& picture) : pyramid(picture) {}

  std::optional<Reading> run() {
    for (const float depth : {0.5f, 0.7f, 0.35f}) {
      for (int level = pyramid.depth() - 1; level >= 0; --level) {
        for (const Track& track : likelyTracks(level, depth)) {
          if (!isKnown(track)) follow(bestPosture(pyramid, track), {});
          if (isOver()) return best;
        }
      }
    }
    return best;
  }

private:
  bool isOver() const { return fits >= mostLinesFitted || (best && doubts(*best) <= fewDoubts); }

  bool isKnown(const Track& track) const {
    return std::any_of(lines.begin(), lines.end(), [&](const Line& line) {
      const bool coversEnds = line.covers(track.front().centre) && line.covers(track.back().centre);
      return coversEnds || (isWhole(line) && line.covers(track[track.size() / 2].centre));
    });
  }

  std::vector<Track> likelyTracks(int level, float depth) {
    const Grey& picture = pyramid.level(level);
    std::vector<std::pair<float, Track>> ranked;
    for (Row& row : findRows(findBlobs(picture, depth), picture.width, picture.height)) {
      for (auto& centre : row) {
        if (centre) centre = *centre * (1 << level);
      }
      Track track = trackThrough(row);
      if (isKnown(track) || ++glances > mostRowsGlancedAt) continue;
      const Glance glance = glanceAt(pyramid, track);
      if (glance.misfit > worstRoughMisfit || (glance.fillers < 2 && track.size() < 26)) continue;
      ranked.emplace_back(glance.misfit / track.size() / (1 + glance.fillers), std::move(track));
    }
    std::sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    std::vector<Track> tracks;
    for (auto& entry : ranked) tracks.push_back(std::move(entry.second));
    return tracks;
  }

  void follow(const Track& track, const Look& look) {
    ++fits;
    const auto line = fitLine(pyramid, track, look);
    if (!line) return;
    if (!best && belongsToZone(*line)) best.emplace();
    const bool isNew = !isKnown(line->track);
    lines.push_back(*line);
    for (const Line& top : lines) {
      if (isWhole(top)) assemble({&top});
    }
    if (!isNew || !(isWhole(*line) || belongsToZone(*line))) return;
    // Blur runs letters together sooner than fillers, so a line is often found only from its neighbour.
    for (const int side : {1, -1}) {
      if (isOver()) return;
      const auto beside = trackBeside(pyramid, line->track, side);
      if (beside && !isKnown(*beside)) follow(*beside, line->look);
    }
  }

  void assemble(std::vector<const Line*> zone) {
    if (std::ssize(zone) == linesOfLength(static_cast<int>(zone[0]->track.size()))) {
      Reading reading = decide(zone);
      if (!best || doubts(reading) < doubts(*best)) best = std::move(reading);
      return;
    }
    for (const Line& line : lines) {
      if (!follows(line, *zone.back())) continue;
      zone.push_back(&line);
      assemble(zone);
      zone.pop_back();
    }
  }

  const Pyramid pyramid;
  std::vector<Line> lines;
  std::optional<Reading> best;
  int glances = 0, fits = 0;
};

} // namespace

std::optional<Reading> read(const Grey& picture) {
  if (std::min(picture.width, picture.height) < 16) return std::nullopt;
  return Search(picture).run();
}

} // namespace pictures::mrz
