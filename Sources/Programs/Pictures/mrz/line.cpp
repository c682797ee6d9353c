#include "mrz/line.hpp"

#include <algorithm>

namespace pictures::mrz {
namespace {

constexpr int shortest = 6, longest = 50;

template <class Value> float median(const std::vector<Match>& matches, Value value) {
  std::vector<float> values(matches.size());
  std::transform(matches.begin(), matches.end(), values.begin(), value);
  std::nth_element(values.begin(), values.begin() + values.size() / 2, values.end());
  return values[values.size() / 2];
}

float medianChange(const Line& line, Change change) {
  return median(line.matches, [&](const Match& match) { return match.changes[change]; });
}

Line matched(const Pyramid& pyramid, const Track& track, const Look& look, Stage stage) {
  const Matcher matcher(look, stage);
  Line line{track, look, {}};
  const int level = pyramid.levelFor(line.middle().along.length());
  for (const Frame& frame : track) line.matches.push_back(matcher.match(pyramid.tile(frame, level)));
  line.misfit = median(line.matches, [](const Match& match) { return match.misfit(); });
  line.contrast = medianChange(line, contrast);
  return line;
}

float misfitLimit(const Line& line) { return std::min(0.35f, 0.12f + 3 * line.misfit); }

bool isCharacter(const Line& line, const Match& match, float limit) {
  return match.misfit() < limit && match.changes[contrast] > 0.25f * line.contrast;
}

/// Keeps the stretch that has the most characters over blanks, so that a mark in the margin is left out.
void trim(Line& line, float limit) {
  int first = 0, end = 0, most = 0;
  for (int start = 0, lead = 0, i = 0; i < std::ssize(line.matches); ++i) {
    lead += isCharacter(line, line.matches[i], limit) ? 1 : -1;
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
    weights.push_back(
        isCharacter(line, match, misfitLimit(line)) ? 0.1f / (match.misfit() + line.misfit + 0.01f) : 0.001f);
  }
  return smoothed(track, weights);
}

Look adjustedLook(const Line& line) {
  const Look& look = line.look;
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

std::optional<Line> fitLine(const Pyramid& pyramid, Track track, Look look) {
  for (int round = 0, settled = 0; round < 16 && settled < 2; ++round) {
    // The start may be a place out at its ends, so only its best stretch is kept, and grown again.
    const bool isStart = round < 2;
    Line line = matched(pyramid, lengthened(track, isStart ? 0 : 4), look, Stage::fitting);
    trim(line, isStart ? 0.02f + 1.3f * line.misfit : misfitLimit(line));
    if (std::ssize(line.track) < shortest || std::ssize(line.track) > longest) return std::nullopt;
    if (!isStart && line.misfit > 0.2f) return std::nullopt;
    settled = !isStart && line.track.size() <= track.size() ? settled + 1 : 0;
    track = adjustedTrack(line);
    look = adjustedLook(line);
  }
  return matched(pyramid, track, look, Stage::deciding);
}

} // namespace pictures::mrz
