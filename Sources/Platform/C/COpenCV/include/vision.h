// What OpenCV finds in a picture, behind a C interface.
#pragma once

#include "rasters.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cv_network cv_network;

// Paints over what is darker than its surroundings and narrower than `side`.
void cv_close(cv_raster from, cv_raster to, int side);
// Writes x and y of both ends of each straight edge, for at most `most` of them. Returns how many.
ptrdiff_t cv_segments(cv_raster from, float* ends, ptrdiff_t most);
// `from` is a square. Writes the strength of each of its frequencies, row by row.
void cv_spectrum(cv_raster from, float* strengths);

// Null if the bytes are no ONNX model.
cv_network* cv_network_read(const uint8_t* onnx, ptrdiff_t size);
void cv_network_free(cv_network* network);
// Returns the output's length, and writes it only if that is `count`.
ptrdiff_t cv_network_run(cv_network* network, const float* input, int width, int height, float* output,
                         ptrdiff_t count);

#ifdef __cplusplus
}
#endif
