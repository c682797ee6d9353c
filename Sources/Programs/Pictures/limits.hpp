#pragma once

namespace pictures {

/// What one job may cost.
struct Limits {
  static constexpr long fileMebibytes = 128;

  int seconds = 20;
  int memoryMebibytes = 1024;
  int megapixels = 110;
};

} // namespace pictures
