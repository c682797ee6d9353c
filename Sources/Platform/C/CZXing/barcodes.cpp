#include "barcodes.h"

#define ZX_USE_UTF8
#include <ZXing/ReadBarcode.h>

using namespace ZXing;

ptrdiff_t zxing_read(const uint8_t* levels, int width, int height, uint8_t* text, ptrdiff_t most) {
  DecodeHints hints;
  hints.setFormats(BarcodeFormat::PDF417 | BarcodeFormat::Code128 | BarcodeFormat::Code39);
  hints.setTryRotate(false).setTryDownscale(false).setBinarizer(Binarizer::GlobalHistogram);
  const Result result = ReadBarcode({levels, width, height, ImageFormat::Lum}, hints);
  return result.isValid() ? result.text().copy(reinterpret_cast<char*>(text), most) : 0;
}
