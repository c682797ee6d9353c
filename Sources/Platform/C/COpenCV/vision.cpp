#include "vision.h"

#include <opencv2/dnn.hpp>
#include <opencv2/imgproc.hpp>

#include "matrix.hpp"

struct cv_network {
  cv::dnn::Net net;
};

void cv_close(cv_raster from, cv_raster to, int side) {
  cv::morphologyEx(mat_of(from), mat_of(to), cv::MORPH_CLOSE, cv::Mat::ones(side, side, CV_8U));
}

ptrdiff_t cv_segments(cv_raster from, float* ends, ptrdiff_t most) {
  // Half the usual least slope, since a pale card on a pale table has faint edges.
  const auto detector = cv::createLineSegmentDetector(cv::LSD_REFINE_STD, 0.8, 0.6, 1.0);
  std::vector<cv::Vec4f> segments;
  detector->detect(mat_of(from), segments);
  const ptrdiff_t count = std::min<ptrdiff_t>(most, segments.size());
  std::copy_n(segments.begin(), count, reinterpret_cast<cv::Vec4f*>(ends));
  return count;
}

void cv_spectrum(cv_raster from, float* strengths) {
  cv::Mat levels, window, waves, parts[2];
  mat_of(from).convertTo(levels, CV_32F, 1, -cv_mean(from));
  cv::createHanningWindow(window, levels.size(), CV_32F);
  cv::dft(levels.mul(window), waves, cv::DFT_COMPLEX_OUTPUT);
  cv::split(waves, parts);
  cv::magnitude(parts[0], parts[1], cv::Mat(levels.size(), CV_32F, strengths));
}

cv_network* cv_network_read(const uint8_t* onnx, ptrdiff_t size) {
  try {
    return new cv_network{cv::dnn::readNetFromONNX(reinterpret_cast<const char*>(onnx), size)};
  } catch (const cv::Exception&) {
    return nullptr;
  }
}

void cv_network_free(cv_network* network) { delete network; }

ptrdiff_t cv_network_run(cv_network* network, const float* input, int width, int height, float* output,
                         ptrdiff_t count) {
  network->net.setInput(cv::Mat(std::vector{1, 1, height, width}, CV_32F, const_cast<float*>(input)));
  const cv::Mat result = network->net.forward();
  const ptrdiff_t length = result.total();
  if (length == count) std::copy_n(result.ptr<float>(), count, output);
  return length;
}
