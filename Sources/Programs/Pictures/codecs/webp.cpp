#include <webp/decode.h>
#include <webp/demux.h>

#include "codecs/codecs.hpp"
#include "failure.hpp"

namespace pictures {
namespace {

int orientationOf(const WebPDemuxer* container) {
  WebPChunkIterator exif{};
  if (!WebPDemuxGetChunk(container, "EXIF", 1, &exif)) return 1;
  return exifOrientation({exif.chunk.bytes, exif.chunk.size});
}

} // namespace

Decoded decodeWebp(ByteView file, const Decoding& decoding) {
  const WebPData data{file.data(), file.size()};
  const auto container = owned(WebPDemux(&data), WebPDemuxDelete);
  WebPIterator frame{};
  WebPDecoderConfig config{};
  if (!container || !WebPDemuxGetFrame(container.get(), 1, &frame) || !WebPInitDecoderConfig(&config))
    throw corrupt("WebP");
  decoding.admit(frame.width, frame.height);

  const int shrinkage = decoding.shrinkage(frame.width, frame.height);
  Picture picture(std::max(1, frame.width / shrinkage), std::max(1, frame.height / shrinkage));
  config.options.use_scaling = shrinkage > 1;
  config.options.scaled_width = picture.width;
  config.options.scaled_height = picture.height;
  config.output.colorspace = MODE_RGBA;
  const auto output = owned(&config.output, WebPFreeDecBuffer);
  const VP8StatusCode status = WebPDecode(frame.fragment.bytes, frame.fragment.size, &config);
  if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
  if (status != VP8_STATUS_OK) throw corrupt("WebP");

  for (int y = 0; y < picture.height; ++y) {
    const std::uint8_t* in = output->u.RGBA.rgba + static_cast<std::size_t>(y) * output->u.RGBA.stride;
    std::uint8_t* out = picture.row(y);
    for (int x = 0; x < picture.width; ++x, in += 4)
      for (int channel = 0; channel < 3; ++channel) *out++ = onWhite(in[channel], in[3]);
  }
  return {std::move(picture), "image/webp", frame.width, frame.height, orientationOf(container.get())};
}

} // namespace pictures
