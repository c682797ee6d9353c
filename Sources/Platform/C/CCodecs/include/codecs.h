// The libraries that decode pictures. libjpeg and libpng report an error by a long jump, which must not cross
// Swift code, so each of their calls that can fail has a wrapper here that returns false instead.
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>

// It needs <stdio.h> before it, and <jerror.h> numbers its messages by what this one defines.
#include <jpeglib.h>

#include <jerror.h>
#include <libheif/heif.h>
#include <openjpeg-2.5/openjpeg.h>
#include <png.h>
#include <webp/decode.h>
#include <webp/demux.h>

typedef struct {
  struct jpeg_error_mgr manager;
  jmp_buf exit;
} jpeg_errors;

// Also keeps the EXIF marker. `errors` must live as long as `codec`.
bool try_jpeg_read_header(j_decompress_ptr codec, jpeg_errors* errors, const uint8_t* file, size_t size);
bool try_jpeg_read_pixels(j_decompress_ptr codec, uint8_t* pixels, size_t stride);
// The caller frees `file`.
bool try_jpeg_write(const uint8_t* rgb, int width, int height, int quality, uint8_t** file,
                    unsigned long* size);

typedef struct {
  const uint8_t* next;
  size_t left;
} png_source;

// Sets the reader to give eight bits of red, green and blue, over white. Returns the passes, or 0.
int try_png_read_info(png_structp png, png_infop info, png_source* source);
bool try_png_read_row(png_structp png, uint8_t* row);
bool try_png_read_end(png_structp png, png_infop info);
