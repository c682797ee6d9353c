#include "faces/face.hpp"

#include <algorithm>
#include <numbers>

namespace pictures {
namespace {

/// Every face is examined at this size, so that whole-pixel landmarks are fine enough for a small one too.
constexpr double workingSide = 200;

struct CloseUp {
  Picture picture;
  Sighting face;
};

CloseUp closeUp(const Picture& picture, const Sighting& face) {
  const auto reach = [&](double centre, int length) {
    const int from = std::clamp(static_cast<int>(centre - face.side), 0, length - 1);
    return std::pair(from, std::clamp(static_cast<int>(centre + face.side), from + 1, length) - from);
  };
  const auto [left, width] = reach(face.centre.real(), picture.width);
  const auto [top, height] = reach(face.centre.imag(), picture.height);
  const double factor = workingSide / face.side;
  return {scaled(cropped(picture, left, top, width, height), factor),
          {(face.centre - Point(left, top)) * factor, workingSide}};
}

/// The model's answer moves with the square that it starts from, so it is asked from several.
Landmarks steadyLandmarks(const CloseUp& close, const Locator& locator) {
  constexpr Point shifts[] = {{0, 0}, {8, 0}, {-8, 0}, {0, 8}, {0, -8}, {6, 6}, {-6, 6}, {6, -6}, {-6, -6}};
  const Grey levels = grey(close.picture);
  Landmarks mean{};
  for (const Point shift : shifts) {
    const Landmarks found = locator.landmarks(levels, {close.face.centre + shift, close.face.side});
    for (std::size_t index = 0; index < mean.size(); ++index)
      mean[index] += found[index] / static_cast<double>(std::size(shifts));
  }
  return mean;
}

} // namespace

Face examine(const Picture& picture, const Sighting& sighting, const Locator& locator) {
  const CloseUp close = closeUp(picture, sighting);
  const Landmarks points = steadyLandmarks(close, locator);
  const Point rightEye = (points[0] + points[1]) / 2.0, leftEye = (points[2] + points[3]) / 2.0;
  const Point eyeLine = rightEye - leftEye, nose = points[4] - (leftEye + rightEye) / 2.0;

  Face face;
  face.eyeDistance = std::abs(eyeLine) * sighting.side / workingSide;
  face.yaw = (nose / eyeLine).real();
  face.roll = std::arg(eyeLine) * 180 / std::numbers::pi;
  face.chip = Locator::chip(close.picture, points, Network::chipSide);
  // From the brows to the mouth, without the hair or what is behind.
  face.quality = qualityOfFace(cropped(face.chip, 35, 30, 80, 90));
  return face;
}

Descriptor describe(const Face& face, const Subject& subject, const Network& network) {
  // A slight blur takes most of a security pattern away.
  const Picture chip = blurred(face.chip, subject.isPrinted ? 1.0 : 0);
  Descriptor descriptor = network.describe(chip);
  const Descriptor reflection = network.describe(mirrored(chip));
  for (std::size_t index = 0; index < descriptor.size(); ++index)
    descriptor[index] = (descriptor[index] + reflection[index]) / 2;
  return descriptor;
}

} // namespace pictures
