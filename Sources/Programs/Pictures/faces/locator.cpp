#include "faces/locator.hpp"

#include <dlib/image_processing/frontal_face_detector.h>
#include <dlib/image_processing/shape_predictor.h>

namespace pictures {
namespace {

dlib::array2d<unsigned char> forDlib(const Grey& raster) {
  dlib::array2d<unsigned char> image(raster.height, raster.width);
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
  models->detector(forDlib(picture), found, leastConfidence);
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
  const auto shape =
      models->predictor(forDlib(picture), dlib::centered_rect(nearest(face.centre), side, side));
  Landmarks points;
  for (std::size_t index = 0; index < points.size(); ++index)
    points[index] = Point(shape.part(index).x(), shape.part(index).y());
  return points;
}

} // namespace pictures
