#include "faces/network.hpp"

#include <algorithm>
#include <cblas.h>

#include "faces/weights.hpp"

namespace pictures {
namespace {

/// Square planes of numbers, one after the other.
struct Planes {
  int count;
  int side;
  std::vector<float> values;

  Planes(int planes, int length) : count(planes), side(length), values(planes * length * length) {}
  float* row(int plane, int y) { return &values[(plane * side + y) * side]; }
  const float* row(int plane, int y) const { return &values[(plane * side + y) * side]; }
};

/// A convolution, and the scale and shift of each filter that follow it.
class Convolution {
public:
  Convolution(Weights& weights, int kernelSide, int step)
      : side(kernelSide), stride(step), filters(weights.next("con_4")), affine(weights.next("affine_")) {}

  Planes operator()(const Planes& in) const {
    const int padding = stride == 1 ? side / 2 : 0, count = static_cast<int>(affine.size() / 2);
    Planes out(count, (in.side + 2 * padding - side) / stride + 1);
    const Planes taps = shifted(in, padding, out.side);
    const int area = out.side * out.side;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, area, taps.count, 1, filters.data(),
                taps.count, taps.values.data(), area, 0, out.values.data(), area);
    for (int plane = 0; plane < count; ++plane) {
      const float bias = filters[count * taps.count + plane];
      const float scale = affine[plane], shift = affine[count + plane];
      for (float& value : std::span(out.row(plane, 0), area)) value = (value + bias) * scale + shift;
    }
    return out;
  }

private:
  /// The input as each weight of a filter sees it, which makes the convolution one product of matrices.
  Planes shifted(const Planes& in, int padding, int outSide) const {
    Planes taps(in.count * side * side, outSide);
    for (int tap = 0; tap < taps.count; ++tap) {
      const int plane = tap / (side * side), down = tap / side % side - padding,
                across = tap % side - padding;
      const int edge = std::min(outSide, in.side - across);
      for (int y = std::max(0, -down); y < std::min(outSide, in.side - down); ++y) {
        const float* from = in.row(plane, y * stride + down);
        float* to = taps.row(tap, y);
        for (int x = std::max(0, -across); x < edge; ++x) to[x] = from[x * stride + across];
      }
    }
    return taps;
  }

  int side;
  int stride;
  /// Every filter's weights, then their biases.
  std::vector<float> filters;
  std::vector<float> affine;
};

Planes rectified(Planes planes) {
  for (float& value : planes.values) value = std::max(value, 0.0F);
  return planes;
}

/// Folds each window of every second row and column into one number, starting from 0.
template <class Fold> Planes pooled(const Planes& in, int window, Fold fold) {
  Planes out(in.count, (in.side - window) / 2 + 1);
  for (int plane = 0; plane < out.count; ++plane)
    for (int y = 0; y < out.side; ++y)
      for (int at = 0; at < window * window; ++at) {
        const float* from = in.row(plane, 2 * y + at / window) + at % window;
        float* to = out.row(plane, y);
        for (int x = 0; x < out.side; ++x) to[x] = fold(to[x], from[2 * x]);
      }
  return out;
}

/// The smaller counts as zero where it has no value.
Planes sum(const Planes& one, const Planes& other) {
  Planes out(std::max(one.count, other.count), std::max(one.side, other.side));
  for (const Planes* term : {&one, &other})
    for (int plane = 0; plane < term->count; ++plane)
      for (int y = 0; y < term->side; ++y)
        for (int x = 0; x < term->side; ++x) out.row(plane, y)[x] += term->row(plane, y)[x];
  return out;
}

struct Block {
  Block(Weights& weights, int stride)
      : halves(stride == 2), first(weights, 3, stride), second(weights, 3, 1) {}

  Planes operator()(const Planes& in) const {
    const auto average = [](float mean, float value) { return mean + value / 4; };
    return rectified(sum(second(rectified(first(in))), halves ? pooled(in, 2, average) : in));
  }

  bool halves;
  Convolution first;
  Convolution second;
};

Planes centred(const Picture& chip) {
  constexpr float trainingMeans[] = {122.782F, 117.001F, 104.298F};
  Planes planes(3, chip.width);
  for (int colour = 0; colour < 3; ++colour)
    for (int at = 0; at < chip.width * chip.height; ++at)
      planes.row(colour, 0)[at] = (chip.pixels[3 * at + colour] - trainingMeans[colour]) / 256;
  return planes;
}

} // namespace

struct Network::Layers {
  explicit Layers(Weights weights) : stem(weights, 7, 2) {
    for (const int stride : {1, 1, 1, 2, 1, 1, 1, 2, 1, 1, 2, 1, 1, 2}) blocks.emplace_back(weights, stride);
    projection = weights.next("fc_2");
  }

  Convolution stem;
  std::vector<Block> blocks;
  std::vector<float> projection;
};

Network::Network(std::istream& model) : layers(std::make_unique<Layers>(Weights(model))) {
  // Jobs run side by side already, and each thread of OpenBLAS would reserve 128 MiB of a job's memory.
  openblas_set_num_threads(1);
}

Network::~Network() = default;

Descriptor Network::describe(const Picture& chip) const {
  const auto greater = [](float one, float other) { return std::max(one, other); };
  Planes planes = pooled(rectified(layers->stem(centred(chip))), 3, greater);
  for (const Block& block : layers->blocks) planes = block(planes);

  Descriptor descriptor{};
  const std::size_t area = planes.side * planes.side;
  for (std::size_t at = 0; at < planes.values.size(); ++at)
    cblas_saxpy(descriptor.size(), planes.values[at] / area,
                &layers->projection[at / area * descriptor.size()], 1, descriptor.data(), 1);
  return descriptor;
}

} // namespace pictures
