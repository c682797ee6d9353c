#include "evaluation/population.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <unistd.h>

namespace pictures {
namespace {

namespace fs = std::filesystem;

std::string lowered(std::string name) {
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return name;
}

/// In order, and without what macOS and Windows leave in a folder.
std::vector<fs::path> entries(const fs::path& folder, fs::file_type type) {
  std::vector<fs::path> found;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = lowered(entry.path().filename());
    const bool isLitter =
        name.starts_with('.') || name == "__macosx" || name == "thumbs.db" || name == "desktop.ini";
    if (!isLitter && entry.status().type() == type) found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

void record(Sample& sample, const Json& answer) {
  const auto faces = answer["faces"].items();
  const auto numbers = faces.empty() ? faces : faces[0]["descriptor"].items();
  if (numbers.size() == Descriptor().size())
    std::ranges::transform(numbers, sample.descriptor.emplace().begin(), &Json::number);
  else
    sample.trouble = answer["ok"].isTrue() ? "No face was found." : answer["detail"].text();
}

} // namespace

Population gather(const std::string& folder, const Measuring& measure) {
  if (!fs::is_directory(folder)) throw std::runtime_error(folder + " is not a folder");
  Population population;
  auto& samples = population.samples;
  for (const fs::path& person : entries(folder, fs::file_type::directory)) {
    const auto files = entries(person, fs::file_type::regular);
    for (const fs::path& file : files)
      samples.push_back({file, population.people, lowered(file.filename()).starts_with("document")});
    population.people += !files.empty();
  }
  if (population.people < 2)
    throw std::runtime_error(folder + " must hold a folder of pictures for each of at least two people");
  population.hasDocuments = std::ranges::any_of(samples, &Sample::isDocument);

  const bool isWatched = isatty(STDERR_FILENO);
  for (std::size_t index = 0; index < samples.size(); ++index) {
    Sample& sample = samples[index];
    record(sample, measure(sample.path, sample.isDocument ? "document" : "selfie"));
    if (isWatched) std::cerr << "\rMeasured " << index + 1 << " of " << samples.size() << " pictures.";
  }
  if (isWatched) std::cerr << "\n";
  return population;
}

} // namespace pictures
