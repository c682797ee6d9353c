#pragma once

#include "mrz/line.hpp"
#include "mrz/reader.hpp"

namespace pictures::mrz {

/// Decides each character of a zone's lines, given from the top, and whether it is beyond doubt.
Reading decide(const std::vector<const Line*>& lines);

} // namespace pictures::mrz
