#include "faces/search.hpp"

#include <algorithm>

namespace pictures {
namespace {

/// A sighting this good settles which way is up. A face on its side or its head falls well short.
constexpr double certain = 0.5;
/// One this good is believed, once the other ways up have done no better.
constexpr double likely = 0.3;
/// A second face must be this good, or a pattern on a wall would count as a bystander.
constexpr double bystander = 0.3;
constexpr double greatestEnlargement = 3;
/// A security pattern's lines drown the edges that the detector goes by.
constexpr double patternBlur = 1.3;
/// The detector misses a face that touches the picture's edge.
constexpr int margin = 24;

Grey framed(const Grey& picture) {
  Grey result(picture.width + 2 * margin, picture.height + 2 * margin);
  for (int y = 0; y < result.height; ++y) {
    const std::uint8_t* in = picture.row(std::clamp(y - margin, 0, picture.height - 1));
    for (int x = 0; x < result.width; ++x)
      result.row(y)[x] = in[std::clamp(x - margin, 0, picture.width - 1)];
  }
  return result;
}

/// The picture at one size.
class View {
public:
  View(const Grey& picture, const Subject& subject, int side)
      : factor(std::min(greatestEnlargement, static_cast<double>(side) / picture.longest())),
        levels(framed(blurred(scaled(picture, factor), subject.isPrinted ? patternBlur : 0))) {}

  Findings look(int quarters, const Locator& locator) const {
    Findings findings{quarters, locator.sight(turned(levels, quarters), 0)};
    for (Sighting& each : findings.sightings) {
      each.centre = (each.centre - Point(margin, margin)) / factor;
      each.side /= factor;
    }
    return findings;
  }

  bool isLargest() const { return factor == greatestEnlargement; }

private:
  double factor;
  Grey levels;
};

double confidence(const Findings& findings) {
  const auto best = std::ranges::max_element(findings.sightings, {}, &Sighting::confidence);
  return best == findings.sightings.end() ? -1 : best->confidence;
}

/// A scanner's page, on which a card is small. Searching every picture that finely would treble a case's
/// time.
bool isMostlyPaper(const Grey& picture) {
  long blank = 0;
  for (int y = 0; y < picture.height; ++y)
    blank +=
        std::count_if(picture.row(y), picture.row(y) + picture.width, [](int level) { return level > 235; });
  return blank * 3 > 2L * picture.width * picture.height;
}

void merge(Findings& findings, const Findings& more) {
  for (const Sighting& other : more.sightings) {
    const auto isSame = [&](const Sighting& known) {
      return std::abs(known.centre - other.centre) < std::max(known.side, other.side) / 2;
    };
    if (std::ranges::none_of(findings.sightings, isSame)) findings.sightings.push_back(other);
  }
}

} // namespace

const Subject* Subject::named(std::string_view name) {
  static const Subject all[] = {{"document", 2000, {640, 1100}, 1100, true},
                                {"reverse", 2000, {640}, 0, true},
                                {"selfie", 960, {320, 640}, 560, false},
                                {"frame", 640, {320, 560}, 320, false, false},
                                {"portrait", 640, {240, 480}, 240, false}};
  const auto* found = std::ranges::find(all, name, &Subject::name);
  return found == std::end(all) ? nullptr : found;
}

Findings search(const Grey& picture, const Subject& subject, const Locator& locator) {
  Findings best;
  int searchedSide = 0;
  std::vector<int> sides = subject.sides;
  if (subject.isPrinted && subject.thoroughSide > 0 && isMostlyPaper(picture))
    sides.push_back(subject.detail);
  for (const int side : sides) {
    const View view(picture, subject, searchedSide = side);
    for (const int quarters : {0, 1, 3, 2}) {
      Findings findings = view.look(quarters, locator);
      if (confidence(findings) > confidence(best)) best = std::move(findings);
      if (confidence(best) >= certain) break;
    }
    if (confidence(best) >= likely || view.isLargest()) break;
  }
  if (!best.sightings.empty() && searchedSide < subject.thoroughSide)
    merge(best, View(picture, subject, subject.thoroughSide).look(best.quarters, locator));

  const double least = std::min(bystander, confidence(best));
  std::erase_if(best.sightings, [=](const Sighting& each) { return each.confidence < least; });
  std::ranges::stable_sort(best.sightings, std::greater(), &Sighting::side);
  return best;
}

} // namespace pictures
