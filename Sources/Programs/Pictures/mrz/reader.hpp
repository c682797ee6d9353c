#pragma once

#include "picture.hpp"

#include <optional>
#include <string>

namespace pictures::mrz {

struct Reading {
  /// With "?" for each character in doubt. Empty when the zone's lines were not all made out.
  std::vector<std::string> lines;
  /// No character is in doubt.
  bool certain = false;
  /// Certain, and every check digit is right.
  bool valid = false;
  /// How many doubts the check digits settled.
  int corrected = 0;
};

/// Reads the machine-readable zone, which may lie any way round. Nothing when no zone is seen.
std::optional<Reading> read(const Grey& picture);

} // namespace pictures::mrz
