#include "faces/models.hpp"

#include <algorithm>
#include <filesystem>
#include <openssl/sha.h>
#include <sstream>

#include "files.hpp"

namespace pictures {
namespace {

std::string sha256(const Bytes& content) {
  std::uint8_t digest[SHA256_DIGEST_LENGTH];
  SHA256(content.data(), content.size(), digest);
  std::string digits;
  for (const int byte : digest)
    for (const int half : {byte >> 4, byte & 15}) digits += "0123456789abcdef"[half];
  return digits;
}

std::istringstream verified(const std::string& folder, const FaceModels::ModelFile& model) {
  const std::string path = folder + "/" + model.name;
  const Bytes content = readFile(path, 64 << 20);
  const std::string found = sha256(content);
  if (found != model.sha256)
    throw std::runtime_error(path + " has the SHA-256 digest " + found + ", and should have " + model.sha256);
  return std::istringstream(std::string(textOf(content)));
}

} // namespace

std::unique_ptr<const FaceModels> FaceModels::load(const std::string& folder) {
  const auto isThere = [&](const ModelFile& file) {
    return std::filesystem::exists(folder + "/" + file.name);
  };
  if (std::ranges::none_of(files, isThere)) return nullptr;
  auto landmarkModel = verified(folder, files[0]), networkModel = verified(folder, files[1]);
  return std::make_unique<FaceModels>(landmarkModel, networkModel);
}

} // namespace pictures
