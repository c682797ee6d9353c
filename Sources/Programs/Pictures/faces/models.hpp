#pragma once

#include <string>

#include "faces/locator.hpp"
#include "faces/network.hpp"

namespace pictures {

struct FaceModels {
  struct ModelFile {
    const char* name;
    const char* sha256;
  };

  static constexpr const char* name = "dlib-resnet-v1";
  /// The thresholds hold for these weights only, and dlib's reader trusts what it reads.
  static constexpr ModelFile files[] = {{"shape_predictor_5_face_landmarks.dat",
                                         "c4b1e9804792707d3a405c2c16a80a20269e6675021f64a41d30fffafbc41888"},
                                        {"dlib_face_recognition_resnet_model_v1.dat",
                                         "55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30"}};

  /// Null if the folder holds neither file.
  static std::unique_ptr<const FaceModels> load(const std::string& folder);

  FaceModels(std::istream& landmarkModel, std::istream& networkModel)
      : locator(landmarkModel), network(networkModel) {}

  Locator locator;
  Network network;
};

} // namespace pictures
