#include <algorithm>

#include "codecs/codecs.hpp"
#include "failure.hpp"
#include "files.hpp"

namespace pictures {
namespace {

using namespace std::literals;

constexpr auto jpegStart = "\xFF\xD8\xFF"sv;
constexpr auto jp2Start = "\0\0\0\x0CjP  "sv;
constexpr auto codestreamStart = "\xFF\x4F\xFF\x51"sv;

/// In a chip's DG2, the first picture follows the header of its ISO 19794-5 or 39794-5 record.
ByteView portraitIn(ByteView dataGroup) {
  const auto text = textOf(dataGroup);
  const auto start = std::min({text.find(jpegStart), text.find(jp2Start), text.find(codestreamStart)});
  if (start == text.npos) throw Failure("unsupported", "The chip's data group holds no JPEG or JPEG 2000.");
  return dataGroup.subspan(start);
}

Decoded asStored(ByteView file, const Decoding& decoding) {
  const auto has = [text = textOf(file)](std::size_t offset, std::string_view mark) {
    return text.size() >= offset && text.substr(offset).starts_with(mark);
  };
  if (has(0, jpegStart)) return decodeJpeg(file, decoding);
  if (has(0, "\x89PNG\r\n\x1A\n")) return decodePng(file, decoding);
  if (has(0, "RIFF") && has(8, "WEBP")) return decodeWebp(file, decoding);
  if (has(0, jp2Start) || has(0, codestreamStart)) return decodeJpeg2000(file, decoding);
  if (has(4, "ftyp")) return decodeHeic(file, decoding);
  if (has(0, "\x75\x82") || has(0, "\x75\x83")) return asStored(portraitIn(file), decoding);
  throw Failure("unsupported", "The file is not a JPEG, PNG, HEIC, WebP, JPEG 2000 or PDF file.");
}

} // namespace

void Decoding::admit(double width, double height) const {
  if (width < 1 || height < 1) throw Failure("corrupt", "The picture has no pixels.");
  if (width * height > megapixels * 1e6)
    throw Failure("too_large", "The picture is over " + std::to_string(megapixels) + " megapixels.");
}

int Decoding::shrinkage(int width, int height) const { return std::max(1, std::max(width, height) / side); }

Decoded decode(ByteView file, const Decoding& decoding) {
  static constexpr int quarters[] = {0, 0, 0, 2, 2, 3, 1, 1, 3};
  static constexpr bool isMirrored[] = {false, false, true, false, true, true, false, true, false};
  Decoded decoded = asStored(file, decoding);
  const int orientation = std::exchange(decoded.orientation, 1);
  if (isMirrored[orientation]) decoded.picture = mirrored(decoded.picture);
  if (quarters[orientation] != 0) decoded.picture = turned(decoded.picture, quarters[orientation]);
  if (quarters[orientation] % 2 == 1) std::swap(decoded.width, decoded.height);
  return decoded;
}

std::size_t numberAt(ByteView bytes, std::size_t offset, std::size_t length, bool isBigEndian) {
  if (offset > bytes.size() || length > bytes.size() - offset) return 0;
  std::size_t number = 0;
  for (std::size_t index = 0; index < length; ++index)
    number = number << 8 | bytes[offset + (isBigEndian ? index : length - 1 - index)];
  return number;
}

int exifOrientation(ByteView exif) {
  constexpr std::size_t orientationTag = 0x0112, longType = 4, entrySize = 12;
  if (textOf(exif).starts_with("Exif\0\0"sv)) exif = exif.subspan(6);
  const auto at = [&, isBigEndian = textOf(exif).starts_with("MM")](std::size_t offset, std::size_t length) {
    return numberAt(exif, offset, length, isBigEndian);
  };
  const std::size_t directory = at(4, 4);
  for (std::size_t index = 0; index < at(directory, 2); ++index) {
    const std::size_t entry = directory + 2 + index * entrySize;
    if (at(entry, 2) != orientationTag) continue;
    const std::size_t value = at(entry + 8, at(entry + 2, 2) == longType ? 4 : 2);
    return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
  }
  return 1;
}

} // namespace pictures
