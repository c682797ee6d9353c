#include "mrz/blobs.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace pictures::mrz {
namespace {

constexpr int block = 4;
constexpr int reach = 2;
constexpr float smallest = 5, largest = 40;

/// The extreme of each block and of those within reach of it.
template <class Pick> Grey extremes(const Grey& picture, Pick pick) {
  Grey blocks(picture.width / block, picture.height / block), wide = blocks, result = blocks;
  Bytes columns(picture.width);
  for (int y = 0; y < blocks.height; ++y) {
    std::copy_n(picture.row(y * block), picture.width, columns.begin());
    for (int k = 1; k < block; ++k)
      std::transform(columns.begin(), columns.end(), picture.row(y * block + k), columns.begin(), pick);
    for (int x = 0; x < blocks.width; ++x) {
      const std::uint8_t* four = &columns[x * block];
      blocks.row(y)[x] = pick(pick(four[0], four[1]), pick(four[2], four[3]));
    }
    for (int x = 0; x < blocks.width; ++x) {
      std::uint8_t extreme = blocks.row(y)[x];
      for (int k = std::max(0, x - reach); k <= std::min(blocks.width - 1, x + reach); ++k)
        extreme = pick(extreme, blocks.row(y)[k]);
      wide.row(y)[x] = extreme;
    }
  }
  for (int y = 0; y < blocks.height; ++y) {
    std::copy_n(wide.row(y), wide.width, result.row(y));
    for (int k = std::max(0, y - reach); k <= std::min(blocks.height - 1, y + reach); ++k)
      std::transform(result.row(y), result.row(y) + wide.width, wide.row(k), result.row(y), pick);
  }
  return result;
}

Grey thresholds(const Grey& picture, float depth) {
  Grey levels = extremes(picture, [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); });
  const Grey darkest = extremes(picture, [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); });
  for (std::size_t i = 0; i < levels.pixels.size(); ++i) {
    const int paper = levels.pixels[i], contrast = paper - darkest.pixels[i];
    levels.pixels[i] = contrast < 12 + paper / 10 ? 0 : static_cast<std::uint8_t>(paper - depth * contrast);
  }
  return levels;
}

/// The octagon around a patch, whose centre and size hardly change when the page is turned.
struct Extent {
  std::array<int, 4> low, high;

  Extent(int y, int first, int last)
      : low{first, y, first + y, first - y}, high{last, y, last + y, last - y} {}

  void add(const Extent& other) {
    for (int k = 0; k < 4; ++k) {
      low[k] = std::min(low[k], other.low[k]);
      high[k] = std::max(high[k], other.high[k]);
    }
  }

  Blob blob() const {
    const auto middle = [&](int k) { return (low[k] + high[k]) / 2.0f; };
    const auto span = [&](int k) { return (high[k] - low[k]) * (k < 2 ? 1 : 0.707f) + 1; };
    const Point upright{middle(0), middle(1)};
    const Point diagonal = Point{middle(2) + middle(3), middle(2) - middle(3)} * 0.5f;
    return {(upright + diagonal + Point{1, 1}) * 0.5f, std::max({span(0), span(1), span(2), span(3)})};
  }
};

/// Runs of ink, joined into patches row by row.
class Patches {
public:
  void startRow() {
    above.swap(current);
    current.clear();
    next = 0;
  }

  void addRun(int y, int first, int last) {
    while (next < above.size() && above[next].last < first - 1) ++next;
    int patch = -1;
    for (std::size_t i = next; i < above.size() && above[i].first <= last + 1; ++i) {
      const int other = root(above[i].patch);
      if (patch < 0) patch = other;
      parents[other] = patch;
      extents[patch].add(extents[other]);
    }
    if (patch < 0) {
      patch = static_cast<int>(parents.size());
      parents.push_back(patch);
      extents.emplace_back(y, first, last);
    }
    extents[patch].add({y, first, last});
    current.push_back({first, last, patch});
  }

  std::vector<Blob> blobs() const {
    std::vector<Blob> found;
    for (int patch = 0; patch < std::ssize(parents); ++patch) {
      if (parents[patch] != patch) continue;
      const Blob blob = extents[patch].blob();
      if (blob.diameter >= smallest && blob.diameter <= largest) found.push_back(blob);
    }
    return found;
  }

private:
  struct Run {
    int first, last, patch;
  };

  int root(int patch) {
    while (parents[patch] != patch) patch = parents[patch] = parents[parents[patch]];
    return patch;
  }

  std::vector<Run> above, current;
  std::size_t next = 0;
  std::vector<int> parents;
  std::vector<Extent> extents;
};

} // namespace

std::vector<Blob> findBlobs(const Grey& picture, float depth) {
  const Grey levels = thresholds(picture, depth);
  const int width = levels.width * block;
  Patches patches;
  Bytes limits(width), ink(width + 1);
  for (int y = 0; y < levels.height * block; ++y) {
    if (y % block == 0) {
      for (int x = 0; x < levels.width; ++x) std::fill_n(&limits[x * block], block, levels.row(y / block)[x]);
    }
    std::transform(picture.row(y), picture.row(y) + width, limits.begin(), ink.begin(), std::less());
    const std::string_view marks(reinterpret_cast<const char*>(ink.data()), ink.size());
    patches.startRow();
    for (std::size_t first = marks.find('\1'); first != marks.npos;) {
      const std::size_t end = marks.find('\0', first);
      patches.addRun(y, static_cast<int>(first), static_cast<int>(end) - 1);
      first = marks.find('\1', end);
    }
  }
  return patches.blobs();
}

} // namespace pictures::mrz
