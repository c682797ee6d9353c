#include <bit>
#include <cstdio>
#include <cstdlib>
// These two need <cstdio> before them.
#include <jerror.h>
#include <jpeglib.h>

#include "codecs/codecs.hpp"
#include "failure.hpp"
#include "files.hpp"

namespace pictures {
namespace {

jpeg_error_mgr* throwing(jpeg_error_mgr& errors) {
  jpeg_std_error(&errors);
  errors.error_exit = [](j_common_ptr codec) {
    if (codec->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
    throw corrupt("JPEG");
  };
  // Cameras' files cause many harmless warnings. After this one, the rest of the picture would be made up.
  errors.emit_message = [](j_common_ptr codec, int) {
    if (codec->err->msg_code == JWRN_HIT_MARKER) throw corrupt("JPEG");
  };
  return &errors;
}

int orientationOf(const jpeg_decompress_struct& codec) {
  for (auto* marker = codec.marker_list; marker; marker = marker->next) {
    const ByteView content(marker->data, marker->data_length);
    if (textOf(content).starts_with("Exif")) return exifOrientation(content);
  }
  return 1;
}

/// Adobe's programs, which write nearly every CMYK file, store each ink inverted.
void inksToLight(const Bytes& inks, bool areInverted, std::uint8_t* out) {
  const auto light = [&](std::size_t at) { return areInverted ? inks[at] : 255 - inks[at]; };
  for (std::size_t at = 0; at < inks.size(); at += 4)
    for (std::size_t ink = 0; ink < 3; ++ink)
      *out++ = static_cast<std::uint8_t>(light(at + ink) * light(at + 3) / 255);
}

} // namespace

Decoded decodeJpeg(ByteView file, const Decoding& decoding) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct codec{};
  codec.err = throwing(errors);
  jpeg_create_decompress(&codec);
  const auto release = owned(&codec, jpeg_destroy_decompress);
  jpeg_mem_src(&codec, file.data(), file.size());
  jpeg_save_markers(&codec, JPEG_APP0 + 1, 0xFFFF);
  jpeg_read_header(&codec, TRUE);
  decoding.admit(codec.image_width, codec.image_height);

  const int width = static_cast<int>(codec.image_width), height = static_cast<int>(codec.image_height);
  const bool hasInks = codec.num_components == 4;
  codec.out_color_space = hasInks ? JCS_CMYK : JCS_RGB;
  codec.scale_denom = std::bit_floor(std::min<unsigned>(8, decoding.shrinkage(width, height)));
  jpeg_start_decompress(&codec);

  Picture picture(static_cast<int>(codec.output_width), static_cast<int>(codec.output_height));
  Bytes inks(hasInks ? picture.width * 4 : 0);
  for (int y = 0; y < picture.height; ++y) {
    std::uint8_t* row = hasInks ? inks.data() : picture.row(y);
    jpeg_read_scanlines(&codec, &row, 1);
    if (hasInks) inksToLight(inks, codec.saw_Adobe_marker, picture.row(y));
  }
  return {std::move(picture), "image/jpeg", width, height, orientationOf(codec)};
}

Bytes encodeJpeg(const Picture& picture) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct codec{};
  codec.err = throwing(errors);
  jpeg_create_compress(&codec);
  const auto release = owned(&codec, jpeg_destroy_compress);
  unsigned char* buffer = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&codec, &buffer, &size);
  codec.image_width = picture.width;
  codec.image_height = picture.height;
  codec.input_components = 3;
  codec.in_color_space = JCS_RGB;
  jpeg_set_defaults(&codec);
  jpeg_set_quality(&codec, 88, TRUE);
  jpeg_start_compress(&codec, TRUE);
  for (int y = 0; y < picture.height; ++y) {
    auto* row = const_cast<std::uint8_t*>(picture.row(y));
    jpeg_write_scanlines(&codec, &row, 1);
  }
  jpeg_finish_compress(&codec);
  const auto written = owned(buffer, std::free);
  return Bytes(buffer, buffer + size);
}

} // namespace pictures
