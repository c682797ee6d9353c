// dlib's face detector, 5-point landmarks and face network, behind a C interface. A model lives as long as
// the process. dlib trusts what it reads, so the caller verifies each file first.
#pragma once

#include "../../COpenCV/include/rasters.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct face_locator face_locator;
typedef struct face_network face_network;

// A square around a face.
typedef struct {
  double x, y, side, confidence;
} face_square;

face_locator* face_locator_load(const uint8_t* landmark_model, size_t size);
// Fills up to `most` squares, the surest first, and returns how many.
size_t face_locator_find(face_locator* locator, cv_raster grey, face_square* squares, size_t most);
// Fills x and y for each of five points.
void face_locator_landmarks(face_locator* locator, cv_raster grey, face_square square, double* points);

face_network* face_network_load(const uint8_t* model, size_t size);
// Fills 128 numbers for an aligned face of 150 by 150 pixels.
void face_network_describe(face_network* network, cv_raster rgb, float* numbers);

#ifdef __cplusplus
}
#endif
