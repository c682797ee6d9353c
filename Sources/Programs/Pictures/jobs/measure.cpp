#include "jobs/measure.hpp"

#include <cmath>

#include "faces/face.hpp"
#include "mrz/reader.hpp"
#include "quality.hpp"

namespace pictures {
namespace {

constexpr std::size_t mostFaces = 8;
constexpr std::size_t mostDescribed = 3;

void addQuality(Json& object, const Quality& quality) {
  object.set("sharpness", quality.sharpness);
  object.set("glare", quality.glare);
  object.set("brightness", quality.brightness);
}

Json report(const Sighting& sighting, const Face& face, double toSource) {
  const auto pixels = [=](double length) { return Json(std::lround(length * toSource)); };
  const Point corner = sighting.centre - Point(sighting.side, sighting.side) / 2.0;
  const std::vector box{pixels(corner.real()), pixels(corner.imag()), pixels(sighting.side),
                        pixels(sighting.side)};
  Json object = Json::object({{"box", box},
                              {"eye_distance", face.eyeDistance * toSource},
                              {"confidence", sighting.confidence},
                              {"yaw", face.yaw},
                              {"roll", face.roll}});
  addQuality(object, face.quality);
  return object;
}

void addFaces(Json& answer, const Picture& picture, double toSource, const Subject& subject,
              const FaceModels& models) {
  const auto [quarters, sightings] = search(grey(picture), subject, models.locator);
  const Picture upright = turned(picture, quarters);
  std::vector<Json> faces;
  for (const Sighting& sighting : std::span(sightings).first(std::min(sightings.size(), mostFaces))) {
    const Face face = examine(upright, sighting, models.locator);
    faces.push_back(report(sighting, face, toSource));
    if (faces.size() > mostDescribed) continue;
    const Descriptor descriptor = describe(face, subject, models.network);
    faces.back().set("descriptor", std::vector<Json>(descriptor.begin(), descriptor.end()));
  }
  answer.set("rotation", quarters * 90);
  answer.set("faces", faces);
}

Json zoneIn(const Picture& picture) {
  const auto reading = mrz::read(grey(picture));
  if (!reading) return {};
  return Json::object({{"lines", std::vector<Json>(reading->lines.begin(), reading->lines.end())},
                       {"certain", reading->certain},
                       {"valid", reading->valid},
                       {"corrected", reading->corrected}});
}

} // namespace

void addMeasures(Json& answer, Decoded decoded, const Subject& subject, const FaceModels* models,
                 bool readsMrz) {
  const Picture picture = fitted(std::move(decoded.picture), subject.detail * 6 / 5);
  const Picture overview = fitted(picture, 1000);
  addQuality(answer, qualityOfScene(overview));
  answer.set("hash", perceptualHash(grey(overview)));
  const double toSource = static_cast<double>(std::max(decoded.width, decoded.height)) / picture.longest();
  if (models) addFaces(answer, picture, toSource, subject, *models);
  if (readsMrz) answer.set("mrz", zoneIn(picture));
}

} // namespace pictures
