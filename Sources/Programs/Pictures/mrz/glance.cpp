#include "mrz/glance.hpp"

namespace pictures::mrz {
namespace {

Glance sampled(const Pyramid& pyramid, const Track& track, int samples) {
  static const Matcher matcher({}, Stage::fitting);
  const int level = pyramid.levelFor(track[track.size() / 2].along.length());
  Glance glance;
  for (int k = 0; k < samples; ++k) {
    const Match match = matcher.match(pyramid.tile(track[(2 * k + 1) * track.size() / (2 * samples)], level));
    glance.misfit += match.misfit() / samples;
    glance.fillers += alphabet[match.best] == '<';
  }
  return glance;
}

struct Contest {
  const Pyramid& pyramid;
  float least;
  std::optional<Track> winner{};

  void enter(const Track& track) {
    const float misfit = sampled(pyramid, track, 8).misfit;
    if (misfit >= least) return;
    least = misfit;
    winner = track;
  }
};

} // namespace

Glance glanceAt(const Pyramid& pyramid, const Track& track) {
  const Glance forwards = sampled(pyramid, track, 6), backwards = sampled(pyramid, reversed(track), 6);
  return forwards.misfit < backwards.misfit ? forwards : backwards;
}

Track bestPosture(const Pyramid& pyramid, const Track& track) {
  Contest contest{pyramid, 1};
  for (const Track& way : {track, reversed(track)}) {
    for (const float height : {0.82f, 1.0f, 1.25f}) {
      for (const float lean : {-0.22f, 0.0f, 0.22f}) {
        Track posed = way;
        for (Frame& frame : posed) frame.down = frame.down * height + frame.along * lean;
        contest.enter(posed);
      }
    }
  }
  return contest.winner.value_or(track);
}

std::optional<Track> trackBeside(const Pyramid& pyramid, const Track& track, int side) {
  Contest contest{pyramid, 0.25f};
  for (float drop = closestLines; drop < farthestLines; drop += 0.13f) {
    Track moved = track;
    for (Frame& frame : moved) frame.centre = frame.centre + frame.down * (side * drop);
    contest.enter(moved);
  }
  return contest.winner;
}

} // namespace pictures::mrz
