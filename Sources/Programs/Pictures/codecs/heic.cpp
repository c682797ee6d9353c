#include <libheif/heif.h>

#include "codecs/codecs.hpp"
#include "codecs/shrinker.hpp"
#include "failure.hpp"
#include "files.hpp"

namespace pictures {
namespace {

using Box = std::span<std::uint8_t>;

void require(const heif_error& error) {
  if (error.code == heif_error_Ok) return;
  if (error.subcode == heif_suberror_Security_limit_exceeded)
    throw Failure("too_large", "The HEIC file is larger inside than its header says, or than is allowed.");
  if (error.code == heif_error_Memory_allocation_error) throw std::bad_alloc();
  if (error.code == heif_error_Unsupported_filetype || error.subcode == heif_suberror_No_meta_box)
    throw Failure("unsupported", "The file is a video, or another kind that holds no HEIC picture.");
  throw corrupt("HEIC");
}

std::vector<Box> boxesIn(Box content, std::string_view type) {
  std::vector<Box> boxes;
  for (std::size_t size; (size = numberAt(content, 0, 4)) >= 12 && size <= content.size();) {
    if (textOf(content.subspan(4, 4)) == type) boxes.push_back(content.first(size));
    content = content.subspan(size);
  }
  return boxes;
}

/// Since iOS 18, a photo ties its gain map and its metadata to two pictures at once, which libheif before
/// 1.18 refuses. Neither is needed here, so the ties are renamed to what means nothing.
Bytes withoutSideReferences(ByteView file) {
  constexpr std::size_t headerSize = 12;
  Bytes copy(file.begin(), file.end());
  for (const Box meta : boxesIn(copy, "meta"))
    for (const Box references : boxesIn(meta.subspan(headerSize), "iref"))
      for (const char* type : {"auxl", "cdsc", "thmb"})
        for (const Box tie : boxesIn(references.subspan(headerSize), type))
          std::ranges::copy(bytesOf("free"), tie.begin() + 4);
  return copy;
}

/// Writes one row of a plane into every third byte of `out`, at eight bits.
void spread(const heif_image* image, heif_channel channel, int y, std::span<std::uint8_t> out) {
  int stride = 0;
  const std::uint8_t* plane = heif_image_get_plane_readonly(image, channel, &stride);
  const int bits = heif_image_get_bits_per_pixel_range(image, channel);
  const std::size_t width = (out.size() + 2) / 3;
  if (!plane || bits < 8 || y >= heif_image_get_height(image, channel) ||
      static_cast<int>(width) > heif_image_get_width(image, channel))
    throw corrupt("HEIC");
  const std::uint8_t* row = plane + static_cast<std::size_t>(y) * stride;
  const auto* deepRow = reinterpret_cast<const std::uint16_t*>(row);
  for (std::size_t x = 0; x < width; ++x)
    out[3 * x] = bits == 8 ? row[x] : static_cast<std::uint8_t>(deepRow[x] >> (bits - 8));
}

Picture shrunk(const heif_image* image, int width, int height, int shrinkage) {
  Shrinker<3> shrinker(width, height, shrinkage);
  Bytes row(static_cast<std::size_t>(width) * 3), alpha(row.size());
  for (int y = 0; y < height; ++y) {
    spread(image, heif_channel_R, y, row);
    spread(image, heif_channel_G, y, std::span(row).subspan(1));
    spread(image, heif_channel_B, y, std::span(row).subspan(2));
    if (heif_image_has_channel(image, heif_channel_Alpha)) {
      spread(image, heif_channel_Alpha, y, alpha);
      for (std::size_t at = 0; at < row.size(); ++at) row[at] = onWhite(row[at], alpha[at - at % 3]);
    }
    shrinker.add(row.data());
  }
  return shrinker.finish();
}

} // namespace

Decoded decodeHeic(ByteView file, const Decoding& decoding) {
  Bytes mended;
  auto context = owned(heif_context_alloc(), heif_context_free);
  const auto open = [&](ByteView bytes) {
    return heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(), nullptr);
  };
  if (open(file).code != heif_error_Ok) {
    mended = withoutSideReferences(file);
    context.reset(heif_context_alloc());
    require(open(mended));
  }

  heif_image_handle* primary = nullptr;
  require(heif_context_get_primary_image_handle(context.get(), &primary));
  const auto handle = owned(primary, heif_image_handle_release);
  const int statedWidth = heif_image_handle_get_ispe_width(primary);
  const int statedHeight = heif_image_handle_get_ispe_height(primary);
  decoding.admit(statedWidth, statedHeight);
  // A grid of tiles states its size a second time, and that is the one that libheif allocates. An encoder
  // rounds a picture up to whole blocks, or whole tiles, so the limit leaves room for one.
  heif_context_set_maximum_image_size_limit(context.get(), std::max(statedWidth, statedHeight) + 512);
  heif_context_set_max_decoding_threads(context.get(), 0);

  // libheif applies the container's rotation, which in HEIC overrides EXIF's.
  heif_image* planes = nullptr;
  require(heif_decode_image(primary, &planes, heif_colorspace_RGB, heif_chroma_444, nullptr));
  const auto image = owned(planes, heif_image_release);
  const int width = heif_image_get_width(planes, heif_channel_R);
  const int height = heif_image_get_height(planes, heif_channel_R);
  decoding.admit(width, height);
  return {shrunk(planes, width, height, decoding.shrinkage(width, height)), "image/heic", width, height};
}

} // namespace pictures
