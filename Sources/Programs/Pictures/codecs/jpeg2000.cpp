#include <algorithm>
#include <openjpeg.h>

#include "codecs/codecs.hpp"
#include "failure.hpp"

namespace pictures {
namespace {

struct Cursor {
  ByteView file;
  std::size_t offset = 0;

  static OPJ_SIZE_T read(void* out, OPJ_SIZE_T wanted, void* self) {
    auto& [file, offset] = *static_cast<Cursor*>(self);
    if (offset >= file.size()) return static_cast<OPJ_SIZE_T>(-1);
    const std::size_t count = std::min(wanted, file.size() - offset);
    std::copy_n(file.data() + offset, count, static_cast<std::uint8_t*>(out));
    offset += count;
    return count;
  }

  static OPJ_OFF_T skip(OPJ_OFF_T count, void* self) {
    static_cast<Cursor*>(self)->offset += count;
    return count;
  }

  static OPJ_BOOL seek(OPJ_OFF_T to, void* self) {
    static_cast<Cursor*>(self)->offset = to;
    return OPJ_TRUE;
  }
};

/// Components may differ in size, depth and sign.
int levelAt(const opj_image_comp_t& component, const Picture& picture, long x, long y) {
  const long index = y * component.h / picture.height * component.w + x * component.w / picture.width;
  const long top = (1L << component.prec) - 1;
  const long level = component.data[index] + (component.sgnd ? top / 2 + 1 : 0);
  return static_cast<int>(std::clamp(level, 0L, top) * 255 / top);
}

void lumaChromaToLight(std::uint8_t* pixel) {
  const double luma = pixel[0] + 0.5, blue = pixel[1] - 128, red = pixel[2] - 128;
  for (const double level : {luma + 1.402 * red, luma - 0.344 * blue - 0.714 * red, luma + 1.772 * blue})
    *pixel++ = static_cast<std::uint8_t>(std::clamp(level, 0.0, 255.0));
}

Picture pictureOf(const opj_image_t& image) {
  const std::span components(image.comps, image.numcomps);
  const auto isUsable = [](const auto& each) { return each.data && each.w && each.h && each.prec - 1 < 31; };
  if (components.empty() || !std::ranges::all_of(components, isUsable)) throw corrupt("JPEG 2000");
  const bool isGrey = components.size() < 3;
  // A bare codestream names no colour space, and only chroma is ever subsampled.
  const bool isLumaChroma = !isGrey && (image.color_space == OPJ_CLRSPC_SYCC || components[1].dx > 1);
  Picture picture(static_cast<int>(components[0].w), static_cast<int>(components[0].h));
  for (int y = 0; y < picture.height; ++y) {
    std::uint8_t* out = picture.row(y);
    for (int x = 0; x < picture.width; ++x, out += 3) {
      for (int channel = 0; channel < 3; ++channel)
        out[channel] = static_cast<std::uint8_t>(levelAt(components[isGrey ? 0 : channel], picture, x, y));
      if (isLumaChroma) lumaChromaToLight(out);
    }
  }
  return picture;
}

} // namespace

Decoded decodeJpeg2000(ByteView file, const Decoding& decoding) {
  Cursor cursor{file};
  const auto stream = owned(opj_stream_default_create(OPJ_TRUE), opj_stream_destroy);
  const auto codec =
      owned(opj_create_decompress(file[0] == 0xFF ? OPJ_CODEC_J2K : OPJ_CODEC_JP2), opj_destroy_codec);
  if (!stream || !codec) throw std::bad_alloc();
  opj_stream_set_user_data(stream.get(), &cursor, nullptr);
  opj_stream_set_user_data_length(stream.get(), file.size());
  opj_stream_set_read_function(stream.get(), Cursor::read);
  opj_stream_set_skip_function(stream.get(), Cursor::skip);
  opj_stream_set_seek_function(stream.get(), Cursor::seek);

  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  opj_image_t* header = nullptr;
  if (!opj_setup_decoder(codec.get(), &parameters) || !opj_read_header(stream.get(), codec.get(), &header))
    throw corrupt("JPEG 2000");
  const auto image = owned(header, opj_image_destroy);
  decoding.admit(image->x1 - image->x0, image->y1 - image->y0);
  const int width = static_cast<int>(image->x1 - image->x0), height = static_cast<int>(image->y1 - image->y0);
  if (!opj_decode(codec.get(), stream.get(), image.get())) throw corrupt("JPEG 2000");
  return {pictureOf(*image), "image/jp2", width, height};
}

} // namespace pictures
