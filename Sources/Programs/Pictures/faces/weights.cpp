#include "faces/weights.hpp"

#include <bit>
#include <stdexcept>
#include <string>

namespace pictures {

std::vector<float> Weights::next(std::string_view kind) {
  static_assert(std::endian::native == std::endian::little);
  // A layer starts with the name of its kind, then its tensor: a version, four lengths and the values.
  for (std::string passed; file && !passed.ends_with(kind);) passed += static_cast<char>(file.get());
  // A fully connected layer first gives its counts of outputs and inputs.
  for (int count = kind == "fc_2" ? 2 : 0; count > 0; --count) whole();
  if (whole() != 2) throw std::runtime_error("the face model lacks a layer of kind " + std::string(kind));
  long count = 1;
  for (int axis = 0; axis < 4; ++axis) count *= whole();
  std::vector<float> values(count);
  file.read(reinterpret_cast<char*>(values.data()), count * sizeof(float));
  return values;
}

/// A count of bytes, then those bytes from the lowest up.
long Weights::whole() {
  long number = 0;
  for (int index = 0, length = file.get(); index < length; ++index)
    number |= static_cast<long>(file.get()) << 8 * index;
  return number;
}

} // namespace pictures
