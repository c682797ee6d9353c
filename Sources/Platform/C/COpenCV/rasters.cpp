#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include "matrix.hpp"

// A pool of threads would not survive a fork, and OpenCL would load a driver.
[[gnu::constructor]] static void stay_on_one_thread() {
  cv::setNumThreads(0);
  cv::ocl::setUseOpenCL(false);
}

void cv_resize(cv_raster from, cv_raster to) {
  cv::Mat source = mat_of(from), target = mat_of(to);
  // Averaging is several times faster by halves than by any other factor.
  while (source.cols >= 2 * target.cols && source.rows >= 2 * target.rows)
    cv::resize(source, source, {}, 0.5, 0.5, cv::INTER_AREA);
  const bool shrinks_much = 3 * source.cols > 4 * target.cols || 3 * source.rows > 4 * target.rows;
  cv::resize(source, target, target.size(), 0, 0, shrinks_much ? cv::INTER_AREA : cv::INTER_LINEAR);
}

void cv_blur(cv_raster from, cv_raster to, double sigma) {
  cv::GaussianBlur(mat_of(from), mat_of(to), {}, sigma, sigma, cv::BORDER_REFLECT);
}

void cv_turn(cv_raster from, cv_raster to, int quarters) {
  cv::rotate(mat_of(from), mat_of(to), cv::ROTATE_90_CLOCKWISE + quarters - 1);
}

void cv_mirror(cv_raster from, cv_raster to) { cv::flip(mat_of(from), mat_of(to), 1); }

void cv_grey(cv_raster from, cv_raster to) { cv::cvtColor(mat_of(from), mat_of(to), cv::COLOR_RGB2GRAY); }

void cv_extend(cv_raster from, cv_raster to) {
  const int margin = (to.width - from.width) / 2;
  cv::copyMakeBorder(mat_of(from), mat_of(to), margin, margin, margin, margin, cv::BORDER_REPLICATE);
}

void cv_warp(cv_raster from, cv_raster to, const float* corners, bool repeats_edge) {
  const float right = to.width - 0.5f, bottom = to.height - 0.5f;
  const cv::Point2f own[] = {{-0.5f, -0.5f}, {right, -0.5f}, {right, bottom}, {-0.5f, bottom}};
  const cv::Mat back = cv::getPerspectiveTransform(own, reinterpret_cast<const cv::Point2f*>(corners));
  cv::warpPerspective(mat_of(from), mat_of(to), back, mat_of(to).size(),
                      cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                      repeats_edge ? cv::BORDER_REPLICATE : cv::BORDER_CONSTANT);
}

void cv_extremes(cv_raster from, cv_raster to, int block, int reach, bool lightest) {
  const int operation = lightest ? cv::MORPH_DILATE : cv::MORPH_ERODE;
  cv::Mat blocks, target = mat_of(to);
  cv::morphologyEx(mat_of(from), blocks, operation, cv::Mat::ones(block, block, CV_8U), {0, 0});
  cv::resize(blocks({{}, target.size() * block}), blocks, target.size(), 0, 0, cv::INTER_NEAREST);
  cv::morphologyEx(blocks, target, operation, cv::Mat::ones(2 * reach + 1, 2 * reach + 1, CV_8U));
}

void cv_mark_from(cv_raster from, cv_raster to, int level) {
  cv::inRange(mat_of(from), cv::Scalar::all(level), cv::Scalar::all(255), mat_of(to));
}

void cv_clear_from_border(cv_raster from, cv_raster to) {
  cv::Mat framed;
  cv::copyMakeBorder(mat_of(from), framed, 1, 1, 1, 1, cv::BORDER_CONSTANT, 255);
  cv::floodFill(framed, {0, 0}, 0);
  framed(cv::Rect(1, 1, to.width, to.height)).copyTo(mat_of(to));
}

double cv_mean(cv_raster from) { return cv::mean(mat_of(from))[0]; }

void cv_count_slopes(cv_raster from, int across, int down, int row_step, float* counts) {
  const cv::Rect inside(1, 1, from.width - 2, from.height - 2);
  const cv::Point step(across, down);
  cv::Mat slopes, histogram(256, 1, CV_32F, counts);
  const auto rows_at = [&](cv::Point offset) {
    const cv::Mat all = mat_of(from)(inside + offset);
    return cv::Mat(all.rows / row_step, all.cols, CV_8U, all.data, all.step * row_step);
  };
  cv::absdiff(rows_at(step), rows_at(-step), slopes);
  cv::calcHist(std::vector{slopes}, {0}, cv::noArray(), histogram, {256}, {0, 256});
}

void cv_outlines(cv_raster from, cv_raster thresholds, void* context,
                 void (*found)(void* context, const cv_pixel* outline, ptrdiff_t count)) {
  const int block = from.width / thresholds.width;
  cv::Mat limits;
  cv::resize(mat_of(thresholds), limits, {}, block, block, cv::INTER_NEAREST);
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(mat_of(from)({{}, limits.size()}) < limits, outlines, cv::RETR_LIST,
                   cv::CHAIN_APPROX_SIMPLE);
  // They come from the bottom up, and the outline of a hole runs the other way round.
  for (auto outline = outlines.rbegin(); outline != outlines.rend(); ++outline)
    if (cv::contourArea(*outline, true) <= 0)
      found(context, reinterpret_cast<const cv_pixel*>(outline->data()), outline->size());
}
