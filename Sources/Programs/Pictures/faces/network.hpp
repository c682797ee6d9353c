#pragma once

#include <array>
#include <istream>
#include <memory>

#include "picture.hpp"

namespace pictures {

/// Two pictures of one person give descriptors that lie close together.
using Descriptor = std::array<float, 128>;

/// dlib's ResNet, run on OpenBLAS alone: dlib's own templates for it take a minute to compile.
class Network {
public:
  static constexpr int chipSide = 150;

  explicit Network(std::istream& model);
  ~Network();

  Descriptor describe(const Picture& chip) const;

private:
  struct Layers;
  std::unique_ptr<Layers> layers;
};

} // namespace pictures
