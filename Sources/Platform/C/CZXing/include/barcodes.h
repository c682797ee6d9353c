// ZXing's reader of PDF417, Code 128 and Code 39, behind a C interface.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Writes at most `most` bytes of UTF-8, and returns how many: 0 if no barcode was read.
ptrdiff_t zxing_read(const uint8_t* levels, int width, int height, uint8_t* text, ptrdiff_t most);

#ifdef __cplusplus
}
#endif
