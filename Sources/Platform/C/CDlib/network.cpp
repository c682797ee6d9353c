// dlib reads its network, and OpenCV runs it, in a fifth less time than dlib takes on a CPU.
#include <dlib/dnn.h>
#include <opencv2/dnn.hpp>

#include "../COpenCV/matrix.hpp"
#include "faces.h"

namespace {

using namespace dlib;

// The type that the model's file was saved from: a ResNet of 29 convolutions.
constexpr int side = 150;
template <int N, int Stride, class In> using Unit = affine<con<N, 3, 3, Stride, Stride, In>>;
template <int N, class In> using Same = relu<add_prev1<Unit<N, 1, relu<Unit<N, 1, tag1<In>>>>>>;
template <int N, class In>
using Half = relu<add_prev2<avg_pool<2, 2, 2, 2, skip1<tag2<Unit<N, 1, relu<Unit<N, 2, tag1<In>>>>>>>>>;
using Stem = max_pool<3, 3, 2, 2, relu<affine<con<32, 7, 7, 2, 2, input_rgb_image_sized<side>>>>>;
using Level1 = Same<64, Same<64, Same<64, Half<64, Same<32, Same<32, Same<32, Stem>>>>>>>;
using Level2 = Half<256, Same<256, Same<256, Half<256, Same<128, Same<128, Half<128, Level1>>>>>>>;
using ResNet = loss_metric<fc_no_bias<128, avg_pool_everything<Level2>>>;

// Visits dlib's layers from the input on, and adds each to OpenCV's network.
struct Translator {
  struct Output {
    int layer, planes, side;
  };

  cv::dnn::Net& net;
  Output last{0, 3, side};
  std::array<Output, 3> tagged{};

  void add(const char* type, std::map<std::string, int> numbers, std::vector<cv::Mat> blobs = {},
           const char* pool = nullptr) {
    cv::dnn::LayerParams settings;
    for (const auto& [name, number] : numbers) settings.set(name, number);
    if (pool) settings.set("pool", pool);
    settings.blobs = blobs;
    const int layer = net.addLayer(std::to_string(net.getLayerNames().size()), type, settings);
    net.connect(last.layer, 0, layer, 0);
    last.layer = layer;
  }

  // dlib adds outputs of different sizes as if the smaller went on with zeros.
  Output padded(Output output, int planes, int length) {
    if (output.planes == planes && output.side == length) return output;
    const int zeros[] = {0, 0, 0, planes - output.planes, 0, length - output.side, 0, length - output.side};
    cv::dnn::LayerParams settings;
    settings.set("paddings", cv::dnn::DictValue::arrayInt(zeros, 8));
    const int layer = net.addLayer(std::to_string(net.getLayerNames().size()), "Padding", settings);
    net.connect(output.layer, 0, layer, 0);
    return {layer, planes, length};
  }

  static cv::Mat copy(const tensor& weights, size_t from, std::vector<int> shape) {
    return cv::Mat(shape, CV_32F, const_cast<float*>(weights.host()) + from).clone();
  }

  template <long N, long K, int S, int P> void translate(const con_<N, K, K, S, S, P, P>& layer) {
    const tensor& weights = layer.get_layer_params();
    add("Convolution", {{"num_output", N}, {"kernel_size", K}, {"stride", S}, {"pad", layer.padding_x()}},
        {copy(weights, 0, {N, last.planes, K, K}), copy(weights, weights.size() - N, {1, N})});
    last = {last.layer, N, static_cast<int>(last.side + 2 * layer.padding_x() - K) / S + 1};
  }

  void translate(const affine_& layer) {
    add("Scale", {{"bias_term", 1}},
        {copy(layer.get_gamma(), 0, {1, last.planes}), copy(layer.get_beta(), 0, {1, last.planes})});
  }

  void translate(const relu_&) { add("ReLU", {}); }

  void pool(const char* kind, int window) {
    add("Pooling", {{"kernel_size", window}, {"stride", 2}, {"ceil_mode", 0}}, {}, kind);
    last.side = (last.side - window) / 2 + 1;
  }
  template <long K> void translate(const max_pool_<K, K, 2, 2>&) { pool("max", K); }
  template <long K, int S> void translate(const avg_pool_<K, K, S, S>&) { pool("ave", K ? K : last.side); }

  template <template <class> class Tag> void translate(const add_prev_<Tag>&) {
    Output other = tagged[tag_id<Tag>::id];
    other = padded(other, std::max(last.planes, other.planes), std::max(last.side, other.side));
    last = padded(last, other.planes, other.side);
    add("Eltwise", {});
    net.connect(other.layer, 0, last.layer, 1);
  }

  template <unsigned long N> void translate(const fc_<N, FC_NO_BIAS>& layer) {
    add("InnerProduct", {{"num_output", N}, {"bias_term", 0}},
        {copy(layer.get_layer_params(), 0, {last.planes, N}).t()});
  }

  template <class Layer, class In> void operator()(size_t, add_layer<Layer, In>& layer) {
    translate(layer.layer_details());
  }
  template <unsigned long Id, class In> void operator()(size_t, add_tag_layer<Id, In>&) { tagged[Id] = last; }
  template <template <class> class Tag, class In> void operator()(size_t, add_skip_layer<Tag, In>&) {
    last = tagged[tag_id<Tag>::id];
  }
  template <class InputOrLoss> void operator()(size_t, InputOrLoss&) {}
};

} // namespace

struct face_network {
  cv::dnn::Net net;
  cv::Scalar means;
};

face_network* face_network_load(const uint8_t* model, size_t size) {
  std::istringstream file(std::string(reinterpret_cast<const char*>(model), size));
  const auto saved = std::make_unique<ResNet>();
  deserialize(*saved, file);
  const auto& input = input_layer(*saved);
  auto* network = new face_network{{}, {input.get_avg_red(), input.get_avg_green(), input.get_avg_blue()}};
  visit_layers_backwards(*saved, Translator{network->net});
  return network;
}

void face_network_describe(face_network* network, cv_raster rgb, float* numbers) {
  network->net.setInput(cv::dnn::blobFromImage(mat_of(rgb), 1.0 / 256, {}, network->means));
  network->net.forward().reshape(1, 1).copyTo(cv::Mat(1, 128, CV_32F, numbers));
}
