#include "codecs.h"

#include <string.h>

static void jpeg_fail(j_common_ptr codec) { longjmp(((jpeg_errors*)codec->err)->exit, 1); }

// Cameras' files cause many harmless warnings. After this one, the rest of the picture would be made up.
static void jpeg_warn(j_common_ptr codec, int level) {
  if (codec->err->msg_code == JWRN_HIT_MARKER) jpeg_fail(codec);
}

static struct jpeg_error_mgr* jpeg_jumping(jpeg_errors* errors) {
  jpeg_std_error(&errors->manager);
  errors->manager.error_exit = jpeg_fail;
  errors->manager.emit_message = jpeg_warn;
  return &errors->manager;
}

bool try_jpeg_read_header(j_decompress_ptr codec, jpeg_errors* errors, const uint8_t* file, size_t size) {
  codec->err = jpeg_jumping(errors);
  if (setjmp(errors->exit)) return false;
  jpeg_create_decompress(codec);
  jpeg_mem_src(codec, file, size);
  jpeg_save_markers(codec, JPEG_APP0 + 1, 0xFFFF);
  jpeg_read_header(codec, TRUE);
  return true;
}

bool try_jpeg_read_pixels(j_decompress_ptr codec, uint8_t* pixels, size_t stride) {
  if (setjmp(((jpeg_errors*)codec->err)->exit)) return false;
  jpeg_start_decompress(codec);
  if (codec->output_width * codec->output_components != stride) return false;
  while (codec->output_scanline < codec->output_height)
    jpeg_read_scanlines(codec, &(JSAMPROW){pixels + codec->output_scanline * stride}, 1);
  return true;
}

bool try_jpeg_write(const uint8_t* rgb, int width, int height, int quality, uint8_t** file,
                    unsigned long* size) {
  jpeg_errors errors;
  struct jpeg_compress_struct codec = {.err = jpeg_jumping(&errors)};
  if (setjmp(errors.exit)) return false;
  jpeg_create_compress(&codec);
  jpeg_mem_dest(&codec, file, size);
  codec.image_width = width;
  codec.image_height = height;
  codec.input_components = 3;
  codec.in_color_space = JCS_RGB;
  jpeg_set_defaults(&codec);
  jpeg_set_quality(&codec, quality, TRUE);
  jpeg_start_compress(&codec, TRUE);
  for (size_t y = 0; y < height; ++y)
    jpeg_write_scanlines(&codec, &(JSAMPROW){(JSAMPROW)rgb + y * width * 3}, 1);
  jpeg_finish_compress(&codec);
  jpeg_destroy_compress(&codec);
  return true;
}

static void png_fail(png_structp png, const char* message) { png_longjmp(png, 1); }
static void png_warn(png_structp png, const char* message) {}

static void png_take(png_structp png, uint8_t* out, size_t count) {
  png_source* source = png_get_io_ptr(png);
  if (count > source->left) png_longjmp(png, 1);
  memcpy(out, source->next, count);
  source->next += count;
  source->left -= count;
}

int try_png_read_info(png_structp png, png_infop info, png_source* source) {
  if (setjmp(png_jmpbuf(png))) return 0;
  png_set_error_fn(png, NULL, png_fail, png_warn);
  png_set_read_fn(png, source, png_take);
  png_read_info(png, info);
  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_background(png, &(png_color_16){0, 255, 255, 255, 255}, PNG_BACKGROUND_GAMMA_SCREEN, 0, 1);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  return passes;
}

bool try_png_read_row(png_structp png, uint8_t* row) {
  if (setjmp(png_jmpbuf(png))) return false;
  png_read_row(png, row, NULL);
  return true;
}

bool try_png_read_end(png_structp png, png_infop info) {
  if (setjmp(png_jmpbuf(png))) return false;
  png_read_end(png, info);
  return true;
}
