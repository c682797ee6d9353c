#include "picture.hpp"

#include <algorithm>
#include <cmath>

namespace pictures {
namespace {

/// One pixel of a filtered line: the weights of the source's pixels, from `first` on.
struct Taps {
  int first = 0;
  std::vector<float> weights;
};

template <class Kernel> std::vector<Taps> taps(int from, int to, double reach, Kernel kernel) {
  std::vector<Taps> all(to);
  for (int index = 0; index < to; ++index) {
    const double centre = (index + 0.5) * from / to - 0.5;
    auto& [first, weights] = all[index];
    first = std::max(0, static_cast<int>(std::ceil(centre - reach)));
    const int last = std::min(from - 1, static_cast<int>(std::floor(centre + reach)));
    float sum = 0;
    for (int at = first; at <= last; ++at)
      sum += weights.emplace_back(static_cast<float>(kernel(at - centre)));
    for (float& weight : weights) weight /= sum;
  }
  return all;
}

std::vector<Taps> tent(int from, int to) {
  const double reach = std::max(1.0, static_cast<double>(from) / to);
  return taps(from, to, reach, [=](double offset) { return reach - std::abs(offset); });
}

std::vector<Taps> bell(int length, double sigma) {
  return taps(length, length, 3 * sigma,
              [=](double offset) { return std::exp(-offset * offset / (2 * sigma * sigma)); });
}

template <int Channels>
Raster<Channels> filtered(const Raster<Channels>& source, const std::vector<Taps>& across,
                          const std::vector<Taps>& down) {
  Raster<Channels> result(static_cast<int>(across.size()), static_cast<int>(down.size()));
  std::vector<float> line(static_cast<std::size_t>(source.width) * Channels);
  for (int y = 0; y < result.height; ++y) {
    std::ranges::fill(line, 0.0F);
    int sourceY = down[y].first;
    for (const float weight : down[y].weights) {
      const std::uint8_t* in = source.row(sourceY++);
      for (std::size_t at = 0; at < line.size(); ++at) line[at] += weight * in[at];
    }
    std::uint8_t* out = result.row(y);
    for (const auto& [first, weights] : across) {
      float sums[Channels] = {};
      const float* in = line.data() + first * Channels;
      for (const float weight : weights)
        for (float& sum : sums) sum += weight * *in++;
      for (const float sum : sums) *out++ = static_cast<std::uint8_t>(sum + 0.5F);
    }
  }
  return result;
}

} // namespace

Grey grey(const Picture& picture) {
  Grey result(picture.width, picture.height);
  const std::uint8_t* in = picture.pixels.data();
  for (std::uint8_t& level : result.pixels) {
    level = static_cast<std::uint8_t>((77 * in[0] + 150 * in[1] + 29 * in[2] + 128) >> 8);
    in += 3;
  }
  return result;
}

template <int Channels> Raster<Channels> resized(const Raster<Channels>& source, int width, int height) {
  if (width == source.width && height == source.height) return source;
  return filtered(source, tent(source.width, width), tent(source.height, height));
}

template <int Channels> Raster<Channels> scaled(const Raster<Channels>& source, double factor) {
  const auto side = [=](int length) { return std::max(1, static_cast<int>(std::lround(length * factor))); };
  return resized(source, side(source.width), side(source.height));
}

template <int Channels> Raster<Channels> fitted(Raster<Channels> source, int longest) {
  if (source.longest() <= longest) return source;
  return scaled(source, static_cast<double>(longest) / source.longest());
}

template <int Channels> Raster<Channels> turned(const Raster<Channels>& source, int quarters) {
  if (quarters == 0) return source;
  const int width = source.width, height = source.height;
  auto result = quarters == 2 ? Raster<Channels>(width, height) : Raster<Channels>(height, width);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const int toX = quarters == 1 ? height - 1 - y : quarters == 2 ? width - 1 - x : y;
      const int toY = quarters == 1 ? x : quarters == 2 ? height - 1 - y : width - 1 - x;
      std::copy_n(source.row(y) + x * Channels, Channels, result.row(toY) + toX * Channels);
    }
  }
  return result;
}

template <int Channels> Raster<Channels> mirrored(const Raster<Channels>& source) {
  Raster<Channels> result(source.width, source.height);
  for (int y = 0; y < source.height; ++y)
    for (int x = 0; x < source.width; ++x)
      std::copy_n(source.row(y) + x * Channels, Channels, result.row(y) + (source.width - 1 - x) * Channels);
  return result;
}

template <int Channels>
Raster<Channels> cropped(const Raster<Channels>& source, int left, int top, int width, int height) {
  Raster<Channels> result(width, height);
  for (int y = 0; y < height; ++y)
    std::copy_n(source.row(top + y) + left * Channels, width * Channels, result.row(y));
  return result;
}

template <int Channels> Raster<Channels> blurred(const Raster<Channels>& source, double sigma) {
  if (sigma <= 0) return source;
  return filtered(source, bell(source.width, sigma), bell(source.height, sigma));
}

template Grey resized(const Grey&, int, int);
template Grey scaled(const Grey&, double);
template Grey fitted(Grey, int);
template Grey turned(const Grey&, int);
template Grey mirrored(const Grey&);
template Grey cropped(const Grey&, int, int, int, int);
template Grey blurred(const Grey&, double);
template Picture resized(const Picture&, int, int);
template Picture scaled(const Picture&, double);
template Picture fitted(Picture, int);
template Picture turned(const Picture&, int);
template Picture mirrored(const Picture&);
template Picture cropped(const Picture&, int, int, int, int);
template Picture blurred(const Picture&, double);

} // namespace pictures
