#include "jobs/job.hpp"

#include <algorithm>

#include "codecs/pdf.hpp"
#include "jobs/measure.hpp"
#include "service/confinement.hpp"

namespace pictures {
namespace {

Failure badRequest(const std::string& detail) { return {"bad_request", detail}; }

Json readHeader(const File& input) {
  constexpr std::size_t longest = 4096;
  Bytes line;
  // A byte at a time, since the caller need not send anything after the newline.
  while (line.empty() || line.back() != '\n') {
    const std::size_t before = line.size();
    input.read(line, std::min(before + 1, longest));
    if (line.size() == before)
      throw badRequest("A request starts with a line of JSON of at most 4096 bytes.");
  }
  return Json::parse(textOf(line));
}

int whole(const Json& request, const char* name, int least, int most, int usual) {
  const Json field = request[name];
  if (field.isNull()) return usual;
  if (!field.isInteger() || field.number() < least || field.number() > most)
    throw badRequest(std::string(name) + " must be a whole number from " + std::to_string(least) + " to " +
                     std::to_string(most) + ".");
  return static_cast<int>(field.number());
}

Decoded receive(const File& input, const Json& request, const Decoding& decoding) {
  const Json stated = request["size"];
  if (!stated.isInteger() || stated.number() < 0)
    throw badRequest("size must give the file's length in bytes.");
  if (stated.number() > Limits::fileMebibytes << 20)
    throw Failure("too_large", "The file is over " + std::to_string(Limits::fileMebibytes) + " MiB.");
  const auto size = static_cast<std::size_t>(stated.number());
  const int page = whole(request, "page", 1, 1'000'000, 1);

  Bytes file;
  file.reserve(size);
  const auto readUpTo = [&](std::size_t total) {
    input.read(file, total);
    if (file.size() < total) throw badRequest("The request ended before its size.");
  };
  readUpTo(std::min(size, pdfOpeningSize));
  if (isPdf(file)) {
    readUpTo(size);
    const PdfDrawing drawing = drawPdf(file, page, decoding.side);
    confineToComputing();
    return decode(drawing);
  }
  confineToComputing();
  readUpTo(size);
  return decode(file, decoding);
}

Json success(const Decoded& decoded) {
  Json header = Json::object(
      {{"ok", true},
       {"source",
        Json::object({{"type", decoded.type}, {"width", decoded.width}, {"height", decoded.height}})}});
  if (decoded.pages > 0) header.set("pages", decoded.pages);
  return header;
}

Answer status(const Workshop& workshop) {
  Json header = Json::object({{"ok", true},
                              {"protocol", 1},
                              {"faces", workshop.models != nullptr},
                              {"mrz", true},
                              {"mrz_model", "ocr-b-v1"},
                              {"pdf", canDrawPdf()}});
  if (!workshop.models) return {header};
  std::vector<Json> files;
  for (const auto& [name, sha256] : FaceModels::files)
    files.push_back(Json::object({{"name", name}, {"sha256", sha256}}));
  header.set("model", FaceModels::name);
  header.set("models", files);
  return {header};
}

Answer convert(const Workshop& workshop, const Json& request, const File& input) {
  const int longest = whole(request, "longest", 16, 4096, 2000);
  Decoded decoded = receive(input, request, {longest, workshop.limits.megapixels});
  const Picture picture = fitted(std::move(decoded.picture), longest);
  Answer answer{success(decoded), encodeJpeg(picture)};
  answer.header.set("size", answer.content.size());
  answer.header.set("media_type", "image/jpeg");
  answer.header.set("width", picture.width);
  answer.header.set("height", picture.height);
  return answer;
}

Answer measure(const Workshop& workshop, const Json& request, const File& input) {
  const Subject* subject = Subject::named(request["subject"].text());
  if (!subject) throw badRequest("subject must be document, reverse, selfie, frame or portrait.");
  Decoded decoded = receive(input, request, {subject->detail, workshop.limits.megapixels});
  Answer answer{success(decoded)};
  const FaceModels* models = request["faces"].isFalse() ? nullptr : workshop.models.get();
  addMeasures(answer.header, std::move(decoded), *subject, models, request["mrz"].isTrue());
  return answer;
}

} // namespace

Answer perform(const Workshop& workshop, const File& input) {
  try {
    const Json request = readHeader(input);
    const std::string job = request["job"].text();
    if (job == "status") return status(workshop);
    if (job == "convert") return convert(workshop, request, input);
    if (job == "measure") return measure(workshop, request, input);
    throw badRequest("A request is a JSON object whose job is status, convert or measure.");
  } catch (const Failure& failure) {
    return refusal(failure);
  } catch (const std::bad_alloc&) {
    const std::string limit = std::to_string(workshop.limits.memoryMebibytes);
    return refusal({"out_of_memory", "The job needs over " + limit + " MiB of memory."});
  } catch (const std::system_error& error) {
    return refusal({"crashed", std::string("The job ") + error.what() + "."});
  }
}

Answer refusal(const Failure& failure) {
  return {Json::object({{"ok", false}, {"error", failure.code}, {"detail", failure.what()}})};
}

} // namespace pictures
