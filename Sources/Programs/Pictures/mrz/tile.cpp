#include "mrz/tile.hpp"

#include <algorithm>
#include <cstring>

namespace pictures::mrz {
namespace {

Grey halved(const Grey& source) {
  Grey half(source.width / 2, source.height / 2);
  for (int y = 0, width = half.width; y < half.height; ++y) {
    const std::uint8_t *upper = source.row(2 * y), *lower = source.row(2 * y + 1);
    std::uint8_t* row = half.row(y);
    for (int x = 0; x < width; ++x)
      row[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2) / 4;
  }
  return half;
}

float interpolated(const Grey& picture, Point place) {
  // In this order, the comparisons also turn a NaN into 0.
  const float x = std::min(std::max(0.0f, place.x - 0.5f), picture.width - 1.0f);
  const float y = std::min(std::max(0.0f, place.y - 0.5f), picture.height - 1.0f);
  const int left = std::min(static_cast<int>(x), picture.width - 2);
  const int top = std::min(static_cast<int>(y), picture.height - 2);
  const auto across = [&](const std::uint8_t* row) {
    return row[left] + (x - left) * (row[left + 1] - row[left]);
  };
  const float upper = across(picture.row(top));
  return upper + (y - top) * (across(picture.row(top + 1)) - upper);
}

void subtractShare(Tile& tile, const Tile& unit) {
  const float share = dot(tile, unit);
  for (std::size_t i = 0; i < tile.size(); ++i) tile[i] -= share * unit[i];
}

std::array<Tile, 5> orthonormalBackgrounds() {
  std::array<Tile, 5> shapes{};
  for (int i = 0; i < tileWidth * tileHeight; ++i) {
    const float x = i % tileWidth, y = i / tileWidth;
    const float height = std::clamp((10 - std::abs(y - 11.5f)) / 4, 0.0f, 1.0f);
    shapes[0][i] = 1;
    shapes[1][i] = x;
    shapes[2][i] = y;
    shapes[3][i] = height * std::exp(-x);
    shapes[4][i] = height * std::exp(x + 1 - tileWidth);
  }
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    for (std::size_t earlier = 0; earlier < k; ++earlier) subtractShare(shapes[k], shapes[earlier]);
    const float length = std::sqrt(dot(shapes[k], shapes[k]));
    for (float& value : shapes[k]) value /= length;
  }
  return shapes;
}

} // namespace

Pyramid::Pyramid(const Grey& picture) : whole(picture) {
  while (level(depth() - 1).longest() >= 500 && std::min(whole.width, whole.height) >> depth() >= 16)
    halves.push_back(halved(level(depth() - 1)));
}

int Pyramid::levelFor(float pitch) const {
  int index = 0;
  while (index + 1 < depth() && pitch > (26 << index)) ++index;
  return index;
}

Tile Pyramid::tile(const Frame& frame, int index) const {
  const Grey& picture = level(index);
  const float scale = 1.0f / (1 << index);
  const Point right = frame.along * (scale / tileWidth), down = frame.down * (scale / tileWidth);
  const Point corner = frame.centre * scale - right * (tileWidth / 2 - 0.5f) - down * (tileHeight / 2 - 0.5f);
  Tile cut;
  for (int y = 0; y < tileHeight; ++y) {
    for (int x = 0; x < tileWidth; ++x)
      cut[y * tileWidth + x] = 255 - interpolated(picture, corner + right * x + down * y);
  }
  return cut;
}

Bordered::Bordered(const Tile& tile) {
  for (int y = -1; y <= tileHeight; ++y) {
    const float* source = &tile[std::clamp(y, 0, tileHeight - 1) * tileWidth];
    auto& target = rows[y + 1];
    std::memcpy(&target[1], source, tileWidth * sizeof(float));
    target.front() = source[0];
    target.back() = source[tileWidth - 1];
  }
}

float dot(const Tile& first, const Tile& second) {
  // Most of the reader's time goes here, and GCC does not find these vectors by itself.
  using Four [[gnu::vector_size(16)]] = float;
  const auto product = [&](std::size_t i) {
    Four a, b;
    std::memcpy(&a, &first[i], sizeof a);
    std::memcpy(&b, &second[i], sizeof b);
    return a * b;
  };
  Four left{}, right{};
  for (std::size_t i = 0; i < first.size(); i += tileWidth) {
    left += product(i) + product(i + 4);
    right += product(i + 8) + product(i + 12);
  }
  const Four sum = left + right;
  return sum[0] + sum[1] + sum[2] + sum[3];
}

void blur(Tile& tile, int dx, int dy, float variance) {
  const int passes = static_cast<int>(std::ceil(variance * 2));
  for (int pass = 0; pass < passes; ++pass) {
    const float side = variance / passes / 2;
    const Bordered before(tile);
    for (int y = 0; y < tileHeight; ++y) {
      const float *previous = before.row(y - dy) - dx, *next = before.row(y + dy) + dx;
      float* row = &tile[y * tileWidth];
      for (int x = 0; x < tileWidth; ++x) row[x] += side * (previous[x] + next[x] - 2 * row[x]);
    }
  }
}

void removeBackground(Tile& tile) {
  static const auto backgrounds = orthonormalBackgrounds();
  for (const Tile& shape : backgrounds) subtractShare(tile, shape);
}

} // namespace pictures::mrz
