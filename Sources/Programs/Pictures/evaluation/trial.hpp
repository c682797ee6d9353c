#pragma once

#include "evaluation/population.hpp"

namespace pictures {

struct Rate {
  long errors = 0;
  long pairs = 0;

  double share() const { return static_cast<double>(errors) / pairs; }
};

struct OperatingPoint {
  /// A distance up to this one is accepted.
  double threshold = 0;
  /// Among the pairs of two people in which both faces were found.
  Rate falseAccepts;
  /// Among all pairs of one person: a picture without a face is a rejection.
  Rate falseRejects;
};

struct Trial {
  OperatingPoint chosen;
  /// What each rate stays under, with 95% confidence.
  double falseAcceptBound = 0;
  double falseRejectBound = 0;
  /// From 0 to 1, by hundredths.
  std::vector<OperatingPoint> curve;
};

Trial compare(const Population& population, double threshold);

} // namespace pictures
