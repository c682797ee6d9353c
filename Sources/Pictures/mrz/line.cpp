#include "mrz/line.hpp"

#include <algorithm>

namespace pictures::mrz {
namespace {

constexpr int shortest = 10, longest = 50;
constexpr float fittingSlack = 3;

const Matcher& roughMatcher() {
  static const Matcher matcher({0.1f, 2.2f, 2.2f, 0}, fittingSlack);
  return matcher;
}

int levelOf(const Pyramid& pyramid, const Track& track) {
  return pyramid.levelFor(track[track.size() / 2].along.length());
}

float sampledMisfit(const Pyramid& pyramid, const Track& track, int samples) {
  float sum = 0;
  for (int k = 0; k < samples; ++k) {
    const Frame& frame = track[(2 * k + 1) * track.size() / (2 * samples)];
    sum += roughMatcher().match(pyramid.tile(frame, levelOf(pyramid, track))).misfit();
  }
  return sum / samples;
}

/// Perspective makes characters lean, and look taller or shorter than their pitch says.
Track bestPosture(const Pyramid& pyramid, const Track& start) {
  Track best = start;
  float least = 1;
  for (const Track& way : {start, reversed(start)}) {
    for (const float height : {0.82f, 1.0f, 1.2f}) {
      for (const float lean : {-0.2f, 0.0f, 0.2f}) {
        Track track = way;
        for (Frame& frame : track) frame.down = frame.down * height + frame.along * lean;
        const float misfit = sampledMisfit(pyramid, track, 10);
        if (misfit >= least) continue;
        least = misfit;
        best = std::move(track);
      }
    }
  }
  return best;
}

template <class Value> float median(const std::vector<Match>& matches, Value value) {
  std::vector<float> values(matches.size());
  std::transform(matches.begin(), matches.end(), values.begin(), value);
  std::nth_element(values.begin(), values.begin() + values.size() / 2, values.end());
  return values[values.size() / 2];
}

float medianChange(const Line& line, Change change) {
  return median(line.matches, [&](const Match& match) { return match.changes[change]; });
}

Line matched(const Pyramid& pyramid, const Track& track, const Matcher& matcher) {
  Line line{track, {}};
  const int level = levelOf(pyramid, track);
  for (const Frame& frame : track) line.matches.push_back(matcher.match(pyramid.tile(frame, level)));
  line.misfit = median(line.matches, [](const Match& match) { return match.misfit(); });
  line.contrast = medianChange(line, contrast);
  return line;
}

bool isCharacter(const Line& line, const Match& match) {
  return match.misfit() < std::min(0.35f, 0.12f + 3 * line.misfit) &&
         match.changes[contrast] > 0.25f * line.contrast;
}

/// Keeps the stretch that has the most characters over blanks, so that a mark in the margin is left out.
void trim(Line& line) {
  int first = 0, end = 0, most = 0;
  for (int start = 0, lead = 0, i = 0; i < std::ssize(line.matches); ++i) {
    lead += isCharacter(line, line.matches[i]) ? 1 : -1;
    if (lead < 0) lead = 0, start = i + 1;
    if (lead > most) most = lead, first = start, end = i + 1;
  }
  line.track = Track(line.track.begin() + first, line.track.begin() + end);
  line.matches = std::vector<Match>(line.matches.begin() + first, line.matches.begin() + end);
}

Track adjustedTrack(const Line& line) {
  Track track = line.track;
  std::vector<float> weights;
  for (std::size_t i = 0; i < track.size(); ++i) {
    const Match& match = line.matches[i];
    const auto change = [&](Change which, float most) {
      return std::clamp(match.changes[which], -most, most);
    };
    Frame& frame = track[i];
    frame.centre = frame.centre +
                   (frame.along * change(shiftX, 3) + frame.down * change(shiftY, 3)) * (1.0f / tileWidth);
    frame.down = frame.down * (1 + change(heighten, 0.2f)) + frame.along * change(slant, 0.2f);
    weights.push_back(isCharacter(line, match) ? 0.1f / (match.misfit() + line.misfit + 0.01f) : 0.001f);
  }
  return smoothed(track, weights);
}

Look adjustedLook(const Line& line, const Look& look) {
  return {std::clamp(look.spread + medianChange(line, spread), -0.5f, 0.9f),
          std::clamp(look.blurX + medianChange(line, blurX), 0.5f, 8.0f),
          std::clamp(look.blurY + medianChange(line, blurY), 0.5f, 8.0f),
          std::clamp(look.blurXY + medianChange(line, blurXY), -4.0f, 4.0f)};
}

} // namespace

bool Line::covers(Point point) const {
  return std::any_of(track.begin(), track.end(), [&](const Frame& frame) {
    return (frame.centre - point).length() < 0.6f * frame.along.length();
  });
}

float roughMisfit(const Pyramid& pyramid, const Track& track) {
  return std::min(sampledMisfit(pyramid, track, 6), sampledMisfit(pyramid, reversed(track), 6));
}

std::optional<Line> fitLine(const Pyramid& pyramid, const Track& start) {
  Track track = bestPosture(pyramid, start);
  Look look{0.1f, 2.2f, 2.2f, 0};
  for (int round = 0, settled = 0; round < 12 && settled < 3; ++round) {
    Line line = round == 0 ? matched(pyramid, track, roughMatcher())
                           : matched(pyramid, lengthened(track, 4), Matcher(look, fittingSlack));
    trim(line);
    if (std::ssize(line.track) < shortest || std::ssize(line.track) > longest) return std::nullopt;
    if (round >= 2 && line.misfit > 0.2f) return std::nullopt;
    settled = round > 0 && line.track.size() <= track.size() ? settled + 1 : 0;
    track = adjustedTrack(line);
    look = adjustedLook(line, look);
  }
  return matched(pyramid, track, Matcher(look, 1));
}

} // namespace pictures::mrz
