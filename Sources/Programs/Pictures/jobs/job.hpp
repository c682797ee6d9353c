#pragma once

#include "faces/models.hpp"
#include "failure.hpp"
#include "files.hpp"
#include "json.hpp"
#include "limits.hpp"

namespace pictures {

/// What every job inherits.
struct Workshop {
  Limits limits;
  /// Null where none are installed.
  std::unique_ptr<const FaceModels> models;
};

struct Answer {
  Json header;
  Bytes content = {};
};

/// Reads one request and does it. The process is confined before it interprets any of the file.
Answer perform(const Workshop& workshop, const File& input);

Answer refusal(const Failure& failure);

} // namespace pictures
