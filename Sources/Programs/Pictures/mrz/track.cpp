#include "mrz/track.hpp"

#include "mrz/cholesky.hpp"

#include <algorithm>

namespace pictures::mrz {
namespace {

struct Local {
  Point value, slope;
};

/// A polynomial of `Terms` terms, fitted to the frames within about `reach` of `place`.
template <int Terms>
Local regressed(const Track& track, Point Frame::*part, const std::vector<float>& weights, int place,
                float reach) {
  typename Cholesky<Terms>::Matrix products{};
  typename Cholesky<Terms>::Vector xs{}, ys{};
  const Point origin = track[track.size() / 2].*part;
  for (int i = 0; i < std::ssize(track); ++i) {
    const float distance = (i - place) / reach, weight = weights[i] * std::exp(-distance * distance / 2);
    const std::array<float, 3> powers{1, distance, distance * distance};
    for (int row = 0; row < Terms; ++row) {
      for (int column = 0; column <= row; ++column)
        products[row][column] += weight * powers[row] * powers[column];
      xs[row] += weight * powers[row] * (track[i].*part - origin).x;
      ys[row] += weight * powers[row] * (track[i].*part - origin).y;
    }
  }
  // Keeps the curve from swinging at an end, where it has frames on one side only.
  if constexpr (Terms == 3) products[2][2] += 0.3f * products[0][0];
  const Cholesky<Terms> equations(products);
  xs = equations.solve(xs);
  ys = equations.solve(ys);
  return {origin + Point{xs[0], ys[0]}, Point{xs[1], ys[1]} * (1 / reach)};
}

} // namespace

Track smoothed(const Track& track, const std::vector<float>& weights) {
  Track result;
  for (int place = 0; place < std::ssize(track); ++place) {
    const Local curve = regressed<3>(track, &Frame::centre, weights, place, 5);
    result.push_back({curve.value, curve.slope, regressed<2>(track, &Frame::down, weights, place, 20).value});
  }
  return result;
}

Track trackThrough(const Row& row) {
  Track track;
  std::vector<float> weights;
  for (const auto& centre : row) {
    track.push_back({centre.value_or(*row.front()), {}, {}});
    weights.push_back(centre ? 1 : 0);
  }
  track = smoothed(track, weights);
  for (Frame& frame : track) frame.down = frame.along.turned();
  return track;
}

Track reversed(Track track) {
  std::reverse(track.begin(), track.end());
  for (Frame& frame : track) frame = {frame.centre, frame.along * -1, frame.down * -1};
  return track;
}

Track lengthened(Track track, int count) {
  for (int added = 0; added < count; ++added) {
    const Frame first = track.front(), last = track.back();
    track.insert(track.begin(), {first.centre - first.along, first.along, first.down});
    track.push_back({last.centre + last.along, last.along, last.down});
  }
  return track;
}

} // namespace pictures::mrz
