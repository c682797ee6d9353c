#include <png.h>

#include "codecs/codecs.hpp"
#include "codecs/shrinker.hpp"
#include "failure.hpp"

namespace pictures {
namespace {

struct Reader {
  png_structp png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr, [](png_structp, png_const_charp) { throw corrupt("PNG"); },
      [](png_structp, png_const_charp) {});
  png_infop info = png_create_info_struct(png);

  ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }
};

void take(png_structp png, png_bytep out, std::size_t count) {
  auto& rest = *static_cast<ByteView*>(png_get_io_ptr(png));
  if (count > rest.size()) throw corrupt("PNG");
  std::copy_n(rest.begin(), count, out);
  rest = rest.subspan(count);
}

void flatten(std::uint8_t* row, int width) {
  const std::uint8_t* in = row;
  for (int x = 0; x < width; ++x, in += 4)
    for (int channel = 0; channel < 3; ++channel) *row++ = onWhite(in[channel], in[3]);
}

int orientationOf(const Reader& reader) {
  try {
    png_read_end(reader.png, reader.info);
  } catch (const Failure&) {
    // The pixels are whole, and all that can be missing is EXIF data that came after them.
  }
  png_uint_32 size = 0;
  png_bytep exif = nullptr;
  return png_get_eXIf_1(reader.png, reader.info, &size, &exif) ? exifOrientation({exif, size}) : 1;
}

} // namespace

Decoded decodePng(ByteView file, const Decoding& decoding) {
  const Reader reader;
  const auto& [png, info] = reader;
  if (!info) throw std::bad_alloc();
  png_set_read_fn(png, &file, take);
  png_read_info(png, info);
  const int width = static_cast<int>(png_get_image_width(png, info));
  const int height = static_cast<int>(png_get_image_height(png, info));
  decoding.admit(width, height);

  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);

  // An interlaced picture has no finished row until its last pass.
  const std::size_t rowSize = png_get_rowbytes(png, info);
  Bytes rows(rowSize * (passes > 1 ? height : 1));
  Shrinker<3> shrinker(width, height, decoding.shrinkage(width, height));
  for (int pass = 1; pass <= passes; ++pass) {
    for (int y = 0; y < height; ++y) {
      std::uint8_t* row = rows.data() + (passes > 1 ? y * rowSize : 0);
      png_read_row(png, row, nullptr);
      if (pass < passes) continue;
      if (png_get_channels(png, info) == 4) flatten(row, width);
      shrinker.add(row);
    }
  }
  return {shrinker.finish(), "image/png", width, height, orientationOf(reader)};
}

} // namespace pictures
