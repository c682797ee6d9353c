#pragma once

#include "mrz/point.hpp"
#include "picture.hpp"

#include <array>

namespace pictures::mrz {

constexpr int tileWidth = 16, tileHeight = 24;

/// One character's cell, straightened, row by row. Ink is positive.
using Tile = std::array<float, tileWidth * tileHeight>;

/// Where a character lies in the picture. `along` leads to the next one, and `down` is as long on the page.
struct Frame {
  Point centre, along, down;
};

/// A picture, then its half, its quarter and so on.
class Pyramid {
public:
  explicit Pyramid(const Grey& picture);

  int depth() const { return static_cast<int>(halves.size()) + 1; }
  const Grey& level(int index) const { return index == 0 ? whole : halves[index - 1]; }
  /// The level at which characters this far apart have about a tile's pixels.
  int levelFor(float pitch) const;
  Tile tile(const Frame& frame, int index) const;

private:
  const Grey& whole;
  std::vector<Grey> halves;
};

/// A tile with its edges repeated once all round, so that every pixel has neighbours.
class Bordered {
public:
  explicit Bordered(const Tile& tile);

  /// Rows and columns count from -1.
  const float* row(int y) const { return &rows[y + 1][1]; }

private:
  std::array<std::array<float, tileWidth + 2>, tileHeight + 2> rows{};
};

float dot(const Tile& first, const Tile& second);

/// Convolves along the step (`dx`, `dy`). The variance is in steps squared, and the edges are repeated.
void blur(Tile& tile, int dx, int dy, float variance);

/// Takes out what says nothing of the character: the paper's tone and slope, and the neighbours' blurred ink.
void removeBackground(Tile& tile);

} // namespace pictures::mrz
