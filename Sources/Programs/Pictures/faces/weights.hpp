#pragma once

#include <istream>
#include <string_view>
#include <vector>

namespace pictures {

/// Takes the tensors out of a network that dlib saved. The file must be one whose digest is known.
class Weights {
public:
  explicit Weights(std::istream& model) : file(model) {}

  /// The parameters of the next layer of that kind.
  std::vector<float> next(std::string_view kind);

private:
  long whole();

  std::istream& file;
};

} // namespace pictures
