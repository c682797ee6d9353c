#pragma once

#include <memory>

#include "picture.hpp"

namespace pictures {

struct Decoding {
  /// A decoder may save work by shrinking the picture, as long as its longer side keeps this many pixels.
  int side = 0;
  int megapixels = 0;

  /// Every decoder calls this with what the header says, before it decodes.
  void admit(double width, double height) const;
  /// The whole factor by which a picture of that size may shrink.
  int shrinkage(int width, int height) const;
};

struct Decoded {
  Picture picture;
  const char* type = "";
  /// As in the file, before any shrinking.
  int width = 0;
  int height = 0;
  /// EXIF's, 1 to 8, while it is still to be applied.
  int orientation = 1;
  /// Only a PDF has pages.
  int pages = 0;
};

/// Upright and opaque. The bytes decide the type.
Decoded decode(ByteView file, const Decoding& decoding);

Decoded decodeJpeg(ByteView file, const Decoding& decoding);
Decoded decodePng(ByteView file, const Decoding& decoding);
Decoded decodeWebp(ByteView file, const Decoding& decoding);
Decoded decodeHeic(ByteView file, const Decoding& decoding);
Decoded decodeJpeg2000(ByteView file, const Decoding& decoding);
Bytes encodeJpeg(const Picture& picture);

/// 1 where the data is damaged or silent.
int exifOrientation(ByteView exif);

/// 0 past the end.
std::size_t numberAt(ByteView bytes, std::size_t offset, std::size_t length, bool isBigEndian = true);

inline std::uint8_t onWhite(int level, int alpha) {
  return static_cast<std::uint8_t>(255 - ((255 - level) * alpha + 127) / 255);
}

/// Owns what a C library made.
template <class Made, class Release> auto owned(Made* made, Release release) {
  return std::unique_ptr<Made, Release>(made, release);
}

} // namespace pictures
