#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace pictures {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

/// Eight bits a channel, row by row from the top left, with no padding.
template <int Channels> struct Raster {
  int width = 0;
  int height = 0;
  Bytes pixels;

  Raster() = default;
  Raster(int columns, int rows)
      : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows * Channels) {}

  int longest() const { return width > height ? width : height; }
  std::uint8_t* row(int y) { return pixels.data() + static_cast<std::size_t>(y) * width * Channels; }
  const std::uint8_t* row(int y) const {
    return pixels.data() + static_cast<std::size_t>(y) * width * Channels;
  }
};

using Grey = Raster<1>;
/// Red, green, blue.
using Picture = Raster<3>;

Grey grey(const Picture& picture);

/// Averages when it shrinks, and interpolates when it enlarges.
template <int Channels> Raster<Channels> resized(const Raster<Channels>& source, int width, int height);

template <int Channels> Raster<Channels> scaled(const Raster<Channels>& source, double factor);

/// Shrunk, if need be, so that neither side is over `longest`.
template <int Channels> Raster<Channels> fitted(Raster<Channels> source, int longest);

/// Turned clockwise by 0 to 3 quarters.
template <int Channels> Raster<Channels> turned(const Raster<Channels>& source, int quarters);

template <int Channels> Raster<Channels> mirrored(const Raster<Channels>& source);

/// The rectangle must lie within the source.
template <int Channels>
Raster<Channels> cropped(const Raster<Channels>& source, int left, int top, int width, int height);

/// Gaussian, with `sigma` in pixels.
template <int Channels> Raster<Channels> blurred(const Raster<Channels>& source, double sigma);

} // namespace pictures
