// OpenCV's operations on pixels, behind a C interface. The caller owns every buffer, and gives `to` its size.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Eight bits a channel. `stride` is the number of bytes from one row to the next.
typedef struct {
  const uint8_t* pixels;
  ptrdiff_t width, height, channels, stride;
} cv_raster;

typedef struct {
  int32_t x, y;
} cv_pixel;

void cv_resize(cv_raster from, cv_raster to);
void cv_blur(cv_raster from, cv_raster to, double sigma);
void cv_turn(cv_raster from, cv_raster to, int quarters);
void cv_mirror(cv_raster from, cv_raster to);
void cv_grey(cv_raster from, cv_raster to);
void cv_extend(cv_raster from, cv_raster to);
// `corners` holds x and y for each corner of `to`, clockwise from its top left.
void cv_warp(cv_raster from, cv_raster to, const float* corners, bool repeats_edge);
void cv_extremes(cv_raster from, cv_raster to, int block, int reach, bool lightest);
void cv_mark_from(cv_raster from, cv_raster to, int level);
void cv_clear_from_border(cv_raster from, cv_raster to);
double cv_mean(cv_raster from);
// Fills 256 counts.
void cv_count_slopes(cv_raster from, int across, int down, int row_step, float* counts);
void cv_outlines(cv_raster from, cv_raster thresholds, void* context,
                 void (*found)(void* context, const cv_pixel* outline, ptrdiff_t count));

#ifdef __cplusplus
}
#endif
