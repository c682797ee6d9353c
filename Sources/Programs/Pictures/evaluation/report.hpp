#pragma once

#include "evaluation/trial.hpp"

namespace pictures {

std::string reportAsText(const Population& population, const Trial& trial);
Json reportAsJson(const Population& population, const Trial& trial);

/// Writes curve.csv and curve.svg, and makes the folder if need be.
void writeCurves(const Trial& trial, const std::string& folder);

/// Both rates against the threshold, as SVG.
std::string chart(const Trial& trial);

} // namespace pictures
