#include <dlib/image_processing/frontal_face_detector.h>
#include <dlib/image_processing/shape_predictor.h>
#include <dlib/opencv/cv_image.h>

#include "../COpenCV/matrix.hpp"
#include "faces.h"

using Grey = dlib::cv_image<unsigned char>;

struct face_locator {
  dlib::frontal_face_detector detector = dlib::get_frontal_face_detector();
  dlib::shape_predictor predictor;
};

face_locator* face_locator_load(const uint8_t* landmark_model, size_t size) {
  std::istringstream file(std::string(reinterpret_cast<const char*>(landmark_model), size));
  auto* locator = new face_locator;
  dlib::deserialize(locator->predictor, file);
  return locator;
}

size_t face_locator_find(face_locator* locator, cv_raster grey, face_square* squares, size_t most) {
  std::vector<dlib::rect_detection> found;
  locator->detector(Grey(mat_of(grey)), found);
  found.resize(std::min(found.size(), most));
  for (const auto& each : found) {
    const dlib::dpoint centre = dlib::dcenter(each.rect);
    *squares++ = {centre.x(), centre.y(), static_cast<double>(each.rect.width()), each.detection_confidence};
  }
  return found.size();
}

void face_locator_landmarks(face_locator* locator, cv_raster grey, face_square square, double* points) {
  const auto box =
      dlib::centered_rect(std::lround(square.x), std::lround(square.y), square.side, square.side);
  const auto shape = locator->predictor(Grey(mat_of(grey)), box);
  for (unsigned long part = 0; part < shape.num_parts(); ++part) {
    *points++ = shape.part(part).x();
    *points++ = shape.part(part).y();
  }
}
