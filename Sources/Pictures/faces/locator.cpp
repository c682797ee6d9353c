#include "faces/locator.hpp"

#include <dlib/image_processing/frontal_face_detector.h>
#include <dlib/image_processing/shape_predictor.h>

namespace pictures {
namespace {

template <class Pixel, int Channels> dlib::array2d<Pixel> forDlib(const Raster<Channels>& raster) {
  static_assert(sizeof(Pixel) == Channels);
  dlib::array2d<Pixel> image(raster.height, raster.width);
  std::ranges::copy(raster.pixels, static_cast<std::uint8_t*>(dlib::image_data(image)));
  return image;
}

dlib::point nearest(Point point) { return {std::lround(point.real()), std::lround(point.imag())}; }

} // namespace

struct Locator::Models {
  dlib::frontal_face_detector detector = dlib::get_frontal_face_detector();
  dlib::shape_predictor predictor;
};

Locator::Locator(std::istream& landmarkModel) : models(std::make_unique<Models>()) {
  dlib::deserialize(models->predictor, landmarkModel);
}

Locator::~Locator() = default;

std::vector<Sighting> Locator::sight(const Grey& picture, double leastConfidence) const {
  std::vector<dlib::rect_detection> found;
  models->detector(forDlib<unsigned char>(picture), found, leastConfidence);
  std::vector<Sighting> sightings;
  for (const auto& each : found) {
    const dlib::dpoint centre = dlib::dcenter(each.rect);
    sightings.push_back(
        {{centre.x(), centre.y()}, static_cast<double>(each.rect.width()), each.detection_confidence});
  }
  return sightings;
}

Landmarks Locator::landmarks(const Grey& picture, const Sighting& face) const {
  const auto side = static_cast<unsigned long>(face.side);
  const auto shape = models->predictor(forDlib<unsigned char>(picture),
                                       dlib::centered_rect(nearest(face.centre), side, side));
  Landmarks points;
  for (std::size_t index = 0; index < points.size(); ++index)
    points[index] = Point(shape.part(index).x(), shape.part(index).y());
  return points;
}

Picture Locator::chip(const Picture& picture, const Landmarks& landmarks, int side) {
  std::vector<dlib::point> parts(landmarks.size());
  std::ranges::transform(landmarks, parts.begin(), nearest);
  dlib::array2d<dlib::rgb_pixel> aligned;
  dlib::extract_image_chip(forDlib<dlib::rgb_pixel>(picture),
                           dlib::get_face_chip_details({dlib::rectangle(), parts}, side, 0.25), aligned);
  Picture result(side, side);
  std::copy_n(static_cast<std::uint8_t*>(dlib::image_data(aligned)), result.pixels.size(), result.row(0));
  return result;
}

} // namespace pictures
