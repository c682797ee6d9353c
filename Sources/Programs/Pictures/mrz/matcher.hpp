#pragma once

#include "mrz/cholesky.hpp"
#include "mrz/tile.hpp"

#include <string_view>

namespace pictures::mrz {

constexpr std::string_view alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ<";

/// How a line was printed and photographed, in a tile's pixels.
struct Look {
  /// How far the ink has spread beyond the font's outline.
  float spread = 0.1f;
  /// The blur's covariance.
  float blurX = 2.2f, blurY = 2.2f, blurXY = 0;
};

/// The small ways in which one character may differ from its template.
enum Change { contrast, shiftX, shiftY, widen, heighten, slant, spread, blurX, blurY, blurXY, changeCount };

struct Match {
  /// For each character of the alphabet, the share of the tile that it leaves unexplained, from 0 to 1.
  std::array<float, alphabet.size()> misfits{};
  int best = 0;
  /// How the tile differs from the best template. The contrast is in grey levels.
  std::array<float, changeCount> changes{};

  float misfit() const { return misfits[best]; }
};

/// Fitting is quick and lenient, since the frames and the look are not right yet.
enum class Stage { fitting, deciding };

/// Compares a tile with each character of OCR-B as it would appear under one look, by tangent distance.
class Matcher {
public:
  Matcher(const Look& look, Stage stage);

  Match match(Tile tile) const;

private:
  /// The contrast and the shifts are enough to tell which characters are worth a full comparison.
  static constexpr int roughChanges = shiftY + 1;

  struct Template {
    /// The character, then its derivative by each change.
    std::array<Tile, changeCount> shapes;
    std::array<float, roughChanges> energies;
    Cholesky<changeCount> equations;
  };
  std::vector<Template> templates;
  int contenders;
};

} // namespace pictures::mrz
