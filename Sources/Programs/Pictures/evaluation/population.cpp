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

/// Its own files, then those of the folders in it.
std::vector<fs::path> filesUnder(const fs::path& folder) {
  auto files = entries(folder, fs::file_type::regular);
  for (const fs::path& inner : entries(folder, fs::file_type::directory))
    if (!fs::is_symlink(inner)) std::ranges::copy(filesUnder(inner), std::back_inserter(files));
  return files;
}

void leaveOut(const fs::path& file, const std::string& reason) {
  std::cerr << file.string() << " is left out. " << reason << "\n";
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
  std::vector<Sample> samples;
  for (const fs::path& person : entries(folder, fs::file_type::directory)) {
    const auto files = filesUnder(person);
    for (const fs::path& file : files)
      samples.push_back({file, population.people, lowered(file.filename()).starts_with("document")});
    population.people += !files.empty();
  }
  if (population.people < 2)
    throw std::runtime_error(folder + " must hold a folder of pictures for each of at least two people");
  for (const fs::path& file : entries(folder, fs::file_type::regular))
    leaveOut(file, "It is in no person's folder.");

  const bool isWatched = isatty(STDERR_FILENO);
  for (std::size_t index = 0; index < samples.size(); ++index) {
    Sample& sample = samples[index];
    const Json answer = measure(sample.path, sample.isDocument ? "document" : "selfie");
    record(sample, answer);
    // A copy would count as a perfect match, and a stray file as a rejection.
    const auto isSame = [&](const Sample& kept) {
      return kept.person == sample.person && kept.descriptor && kept.descriptor == sample.descriptor;
    };
    if (answer["error"].text() == "unsupported")
      leaveOut(sample.path, sample.trouble);
    else if (const auto twin = std::ranges::find_if(population.samples, isSame);
             twin != population.samples.end())
      leaveOut(sample.path, "It is the same picture as " + twin->path + ".");
    else
      population.samples.push_back(sample);
    if (isWatched) std::cerr << "Measured " << index + 1 << " of " << samples.size() << " pictures.\r";
  }
  if (isWatched) std::cerr << "\n";
  population.hasDocuments = std::ranges::any_of(population.samples, &Sample::isDocument);
  return population;
}

} // namespace pictures
