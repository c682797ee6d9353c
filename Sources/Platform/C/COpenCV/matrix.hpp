#pragma once

#include <opencv2/core.hpp>

#include "include/rasters.h"

// A view of the caller's pixels, with no copy.
inline cv::Mat mat_of(cv_raster raster) {
  return cv::Mat(raster.height, raster.width, CV_8UC(raster.channels), const_cast<uint8_t*>(raster.pixels),
                 raster.stride);
}
