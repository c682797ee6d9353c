#pragma once

#include <algorithm>

#include "picture.hpp"

namespace pictures {

/// Averages squares of pixels as their rows go by, so that a large picture is never held whole.
template <int Channels> class Shrinker {
public:
  Shrinker(int width, int height, int squareSide)
      : across(std::min(squareSide, width)), down(std::min(squareSide, height)),
        shrunk(width / across, height / down), sums(static_cast<std::size_t>(width) * Channels) {}

  void add(const std::uint8_t* row) {
    if (rows / down >= shrunk.height) return;
    std::transform(sums.begin(), sums.end(), row, sums.begin(), std::plus());
    if (++rows % down != 0) return;
    const float share = 1.0F / across / down;
    std::uint8_t* out = shrunk.row(rows / down - 1);
    const std::uint32_t* in = sums.data();
    for (int x = 0; x < shrunk.width; ++x) {
      std::uint64_t square[Channels] = {};
      for (int step = 0; step < across; ++step)
        for (auto& sum : square) sum += *in++;
      for (const std::int64_t sum : square) *out++ = static_cast<std::uint8_t>(sum * share + 0.5F);
    }
    std::ranges::fill(sums, 0);
  }

  Raster<Channels> finish() { return std::move(shrunk); }

private:
  int across;
  int down;
  int rows = 0;
  Raster<Channels> shrunk;
  std::vector<std::uint32_t> sums;
};

} // namespace pictures
