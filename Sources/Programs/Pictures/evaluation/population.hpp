#pragma once

#include <functional>
#include <optional>
#include <string>

#include "faces/network.hpp"
#include "json.hpp"

namespace pictures {

struct Sample {
  std::string path;
  /// Counts from 0.
  int person = 0;
  bool isDocument = false;
  /// Absent, for the reason in `trouble`, if the picture gave no face.
  std::optional<Descriptor> descriptor = {};
  std::string trouble = {};
};

struct Population {
  int people = 0;
  std::vector<Sample> samples;
  /// If so, documents are compared with the other pictures only, as in a case.
  bool hasDocuments = false;
};

using Measuring = std::function<Json(const std::string& path, const char* subject)>;

/// Measures each picture of a folder that holds one folder for each person.
Population gather(const std::string& folder, const Measuring& measure);

} // namespace pictures
