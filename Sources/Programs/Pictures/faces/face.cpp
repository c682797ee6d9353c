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

/// Interpolates between four pixels. Outside the picture, `out` is left black.
void sample(const Picture& picture, Point at, std::uint8_t* out) {
  if (at.real() < 0 || at.imag() < 0 || at.real() >= picture.width - 1 || at.imag() >= picture.height - 1)
    return;
  const int x = static_cast<int>(at.real()), y = static_cast<int>(at.imag());
  const auto along = [&](const std::uint8_t* left) {
    return left[0] + (left[3] - left[0]) * (at.real() - x);
  };
  for (int channel = 0; channel < 3; ++channel) {
    const double upper = along(picture.row(y) + 3 * x + channel),
                 lower = along(picture.row(y + 1) + 3 * x + channel);
    out[channel] = static_cast<std::uint8_t>(upper + (lower - upper) * (at.imag() - y) + 0.5);
  }
}

/// The face turned and scaled so that its landmarks come closest to where the network's training had them.
Picture aligned(const Picture& picture, const Landmarks& found) {
  // In pixels of the chip, from the middle of the five.
  constexpr Landmarks trained{{{36.95, -8.91}, {15.60, -7.36}, {-36.95, -8.89}, {-15.60, -7.35}, {0, 32.52}}};
  constexpr Point trainedMiddle(74.01, 55.26);
  Point middle, turn;
  double spread = 0;
  for (std::size_t index = 0; index < found.size(); ++index) {
    middle += found[index] / static_cast<double>(found.size());
    turn += found[index] * std::conj(trained[index]);
    spread += std::norm(trained[index]);
  }
  Picture chip(Network::chipSide, Network::chipSide);
  for (int y = 0; y < chip.height; ++y)
    for (int x = 0; x < chip.width; ++x)
      sample(picture, middle + (Point(x, y) - trainedMiddle) * turn / spread, chip.row(y) + 3 * x);
  return chip;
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
  face.chip = aligned(close.picture, points);
  // From the brows to the mouth, without the hair or what is behind.
  face.quality = qualityOfFace(cropped(face.chip, 35, 30, 80, 90));
  return face;
}

Descriptor describe(const Face& face, const Subject& subject, const Network& network) {
  // A slight blur takes most of a security pattern away.
  const Picture chip = blurred(face.chip, subject.isPrinted ? 1.8 : 0);
  Descriptor descriptor = network.describe(chip);
  if (!subject.isDescribedTwice) return descriptor;
  const Descriptor reflection = network.describe(mirrored(chip));
  for (std::size_t index = 0; index < descriptor.size(); ++index)
    descriptor[index] = (descriptor[index] + reflection[index]) / 2;
  return descriptor;
}

} // namespace pictures
