#include "mrz/matcher.hpp"

#include <algorithm>
#include <span>

namespace pictures::mrz {
namespace {

constexpr int sideBySide = 6;
constexpr std::string_view glyphRows[] = {
#include "mrz/glyphs.inc"
};

/// A change of this size costs as much as leaving `changeCost` of the tile unexplained.
constexpr std::array<float, changeCount> usualChange{0, 0.5, 0.5, 0.04, 0.025, 0.025, 0.15, 0.4, 0.4, 0.25};
constexpr float changeCost = 0.001f;
/// While fitting, changes may be this many times larger, and only so many characters are compared in full.
constexpr float fittingSlack = 3;
constexpr int fittingContenders = 7;
/// The variance of a blur that takes out the grain, and the details in which cuts of the font differ.
constexpr float softening = 0.5f;

Tile drawn(int character, const Look& look, float extraSpread) {
  Tile tile;
  for (int y = 0; y < tileHeight; ++y) {
    const std::string_view row = glyphRows[character / sideBySide * tileHeight + y];
    for (int x = 0; x < tileWidth; ++x) {
      const char letter = row[character % sideBySide * tileWidth + x];
      const float distance = letter == '.' ? 2 : (letter - 'm') / 8.0f;
      tile[y * tileWidth + x] = std::clamp(0.5f + look.spread + extraSpread - distance, 0.0f, 1.0f);
    }
  }
  const float diagonal = std::min({std::abs(look.blurXY), look.blurX, look.blurY});
  blur(tile, 1, look.blurXY < 0 ? -1 : 1, diagonal);
  blur(tile, 1, 0, look.blurX - diagonal);
  blur(tile, 0, 1, look.blurY - diagonal);
  return tile;
}

std::array<Tile, changeCount> shapesOf(int character, const Look& look) {
  const Tile thin = drawn(character, look, -0.1f), thick = drawn(character, look, 0.1f);
  std::array<Tile, changeCount> shapes;
  for (std::size_t i = 0; i < thin.size(); ++i) {
    shapes[contrast][i] = (thin[i] + thick[i]) / 2;
    shapes[spread][i] = (thick[i] - thin[i]) / 0.2f;
  }
  const Bordered glyph(shapes[contrast]);
  for (int y = 0; y < tileHeight; ++y) {
    for (int x = 0; x < tileWidth; ++x) {
      const auto at = [&](int dx, int dy) { return glyph.row(y + dy)[x + dx]; };
      const int i = y * tileWidth + x;
      shapes[shiftX][i] = (at(-1, 0) - at(1, 0)) / 2;
      shapes[shiftY][i] = (at(0, -1) - at(0, 1)) / 2;
      shapes[widen][i] = shapes[shiftX][i] * (x + 0.5f - tileWidth / 2);
      shapes[heighten][i] = shapes[shiftY][i] * (y + 0.5f - tileHeight / 2);
      shapes[slant][i] = shapes[shiftX][i] * (y + 0.5f - tileHeight / 2);
      shapes[blurX][i] = (at(-1, 0) + at(1, 0)) / 2 - at(0, 0);
      shapes[blurY][i] = (at(0, -1) + at(0, 1)) / 2 - at(0, 0);
      shapes[blurXY][i] = (at(1, 1) + at(-1, -1) - at(1, -1) - at(-1, 1)) / 4;
    }
  }
  for (Tile& shape : shapes) removeBackground(shape);
  return shapes;
}

} // namespace

Matcher::Matcher(const Look& look, Stage stage)
    : templates(alphabet.size()),
      contenders(stage == Stage::fitting ? fittingContenders : std::ssize(alphabet)) {
  const float slack = stage == Stage::fitting ? fittingSlack : 1;
  for (int character = 0; character < std::ssize(alphabet); ++character) {
    const auto& shapes = templates[character].shapes = shapesOf(character, look);
    Cholesky<changeCount>::Matrix products{};
    for (int row = 0; row < changeCount; ++row) {
      for (int column = 0; column <= row; ++column) products[row][column] = dot(shapes[row], shapes[column]);
      const float usual = usualChange[row] * slack;
      if (row != contrast) products[row][row] += changeCost * products[contrast][contrast] / (usual * usual);
    }
    for (int k = 0; k < roughChanges; ++k) templates[character].energies[k] = products[k][k];
    templates[character].equations = Cholesky<changeCount>(products);
  }
}

Match Matcher::match(Tile tile) const {
  blur(tile, 1, 0, softening);
  blur(tile, 0, 1, softening);
  removeBackground(tile);
  const float energy = dot(tile, tile) + 1;
  struct Contender {
    int character = 0;
    float promise = 0;
    std::array<float, changeCount> products{};
  };
  std::array<Contender, alphabet.size()> ranked;
  for (int character = 0; character < std::ssize(alphabet); ++character) {
    Contender& entry = ranked[character];
    entry.character = character;
    for (int k = 0; k < roughChanges; ++k) {
      entry.products[k] = dot(tile, templates[character].shapes[k]);
      if (entry.products[contrast] <= 0) break;
      entry.promise += entry.products[k] * entry.products[k] / templates[character].energies[k];
    }
  }
  std::ranges::nth_element(ranked, ranked.begin() + contenders - 1, std::greater(), &Contender::promise);

  Match result;
  result.misfits.fill(1);
  for (auto& [character, promise, products] : std::span(ranked).first(contenders)) {
    if (promise == 0) continue;
    const Template& candidate = templates[character];
    for (int k = roughChanges; k < changeCount; ++k) products[k] = dot(tile, candidate.shapes[k]);
    auto amounts = candidate.equations.solve(products);
    if (amounts[contrast] < 1) continue;
    float explained = 0;
    for (int k = 0; k < changeCount; ++k) explained += amounts[k] * products[k];
    const float misfit = 1 - explained / energy;
    if (misfit < result.misfit()) {
      for (int k = contrast + 1; k < changeCount; ++k) amounts[k] /= amounts[contrast];
      result.best = character;
      result.changes = amounts;
    }
    result.misfits[character] = misfit;
  }
  return result;
}

} // namespace pictures::mrz
