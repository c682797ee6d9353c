#pragma once

#include "mrz/blobs.hpp"

#include <optional>

namespace pictures::mrz {

/// The centres of evenly spaced blobs, in either direction. A place is empty where its blob was not found.
using Row = std::vector<std::optional<Point>>;

/// Rows that could be a line of a zone, or a good part of one.
std::vector<Row> findRows(const std::vector<Blob>& blobs, int width, int height);

} // namespace pictures::mrz
