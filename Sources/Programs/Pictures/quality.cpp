#include "quality.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace pictures {
namespace {

/// The mean of the steepest hundredth of the slopes, since most of a sharp picture is smooth too.
double strongestSlope(const Grey& picture, int across, int down) {
  std::array<long, 256> counts{};
  for (int y = 1; y < picture.height - 1; ++y) {
    const std::uint8_t *before = picture.row(y - down), *after = picture.row(y + down);
    for (int x = 1; x < picture.width - 1; ++x) ++counts[std::abs(after[x + across] - before[x - across])];
  }
  const long wanted = std::ssize(picture.pixels) / 100 + 1;
  long left = wanted, sum = 0;
  for (int slope = 255; slope > 0; --slope) {
    const long taken = std::min(left, counts[slope]);
    sum += taken * slope;
    left -= taken;
  }
  return static_cast<double>(sum) / wanted;
}

double sharpness(const Grey& picture) {
  // The first blur keeps a sensor's noise from passing for detail, and `floor` does so in a flat picture.
  constexpr double floor = 2;
  const Grey fine = blurred(picture, 0.7), coarse = blurred(picture, 2.5);
  double least = 1;
  for (const auto& [across, down] : {std::pair{1, 0}, {0, 1}, {1, 1}, {-1, 1}}) {
    const double kept =
        (strongestSlope(coarse, across, down) + floor) / (strongestSlope(fine, across, down) + floor);
    least = std::min(least, 1 - kept);
  }
  return std::max(0.0, least);
}

Grey burntPixels(const Picture& picture) {
  Grey burnt(picture.width, picture.height);
  const std::uint8_t* in = picture.pixels.data();
  for (std::uint8_t& mark : burnt.pixels) {
    mark = std::min({in[0], in[1], in[2]}) >= 248;
    in += 3;
  }
  return burnt;
}

void clearFromBorder(Grey& marks) {
  std::vector<std::pair<int, int>> pending;
  const auto visit = [&](int x, int y) {
    if (x < 0 || y < 0 || x >= marks.width || y >= marks.height || !marks.row(y)[x]) return;
    marks.row(y)[x] = 0;
    pending.emplace_back(x, y);
  };
  for (int x = 0; x < marks.width; ++x)
    for (const int y : {0, marks.height - 1}) visit(x, y);
  for (int y = 0; y < marks.height; ++y)
    for (const int x : {0, marks.width - 1}) visit(x, y);
  while (!pending.empty()) {
    const auto [x, y] = pending.back();
    pending.pop_back();
    for (const int step : {-1, 1}) {
      visit(x + step, y);
      visit(x, y + step);
    }
  }
}

double mean(const Grey& picture) {
  return static_cast<double>(std::reduce(picture.pixels.begin(), picture.pixels.end(), 0L)) /
         picture.pixels.size();
}

} // namespace

Quality qualityOfScene(const Picture& picture) {
  // At this size a white gap between two letters is no longer white.
  Grey burnt = burntPixels(fitted(picture, 250));
  clearFromBorder(burnt);
  const Grey levels = grey(picture);
  return {sharpness(levels), mean(burnt), mean(levels) / 255};
}

Quality qualityOfFace(const Picture& face) {
  const Grey levels = grey(face);
  return {sharpness(levels), mean(burntPixels(face)), mean(levels) / 255};
}

std::string perceptualHash(const Grey& picture) {
  constexpr int side = 32, frequencies = 8;
  const Grey small = resized(picture, side, side);
  double waves[frequencies][side];
  for (int frequency = 0; frequency < frequencies; ++frequency)
    for (int at = 0; at < side; ++at)
      waves[frequency][at] = std::cos(std::numbers::pi * (at + 0.5) * (frequency + 1) / side);

  std::array<double, frequencies * frequencies> terms{};
  for (std::size_t term = 0; term < terms.size(); ++term)
    for (int y = 0; y < side; ++y)
      for (int x = 0; x < side; ++x)
        terms[term] += small.row(y)[x] * waves[term / frequencies][y] * waves[term % frequencies][x];

  std::string digits;
  for (std::size_t first = 0; first < terms.size(); first += 4) {
    int digit = 0;
    for (std::size_t term = first; term < first + 4; ++term) digit = digit << 1 | (terms[term] > 0.5);
    digits += "0123456789abcdef"[digit];
  }
  return digits;
}

} // namespace pictures
