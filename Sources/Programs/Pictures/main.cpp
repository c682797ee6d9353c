#include <csignal>
#include <iostream>
#include <malloc.h>
#include <sys/prctl.h>

#include "arguments.hpp"
#include "evaluation/report.hpp"
#include "faces/search.hpp"
#include "service/process.hpp"
#include "service/server.hpp"

namespace pictures {
namespace {

constexpr const char* usage =
    R"(vitakyc-pictures converts and measures pictures for VitaKYC, each in a confined process.

  vitakyc-pictures serve [--socket PATH] [--jobs 8] [--models DIR]
  vitakyc-pictures convert FILE OUT.jpg [--longest 2000] [--page 1]
  vitakyc-pictures measure FILE --subject document|reverse|selfie|frame|portrait [--mrz] [--models DIR]
  vitakyc-pictures evaluate FOLDER --models DIR [--threshold 0.45] [--out DIR] [--json]

Each takes the limits of one job: [--seconds 20] [--memory-mib 1024] [--megapixels 110].
Exit status: 0 done, 1 the picture was refused, 2 it could not run.
)";

/// Takes the last of the arguments, so that a mistake is reported before the models are read.
Workshop equip(Arguments& arguments) {
  Workshop workshop;
  Limits& limits = workshop.limits;
  limits.seconds = arguments.whole("--seconds", 1, 3600, limits.seconds);
  limits.memoryMebibytes = arguments.whole("--memory-mib", 384, 65536, limits.memoryMebibytes);
  limits.megapixels = arguments.whole("--megapixels", 1, 500, limits.megapixels);
  const std::string folder = arguments.text("--models");
  arguments.finish();
  if (folder.empty()) return workshop;
  workshop.models = FaceModels::load(folder);
  if (!workshop.models) std::cerr << folder << " holds no face models, so faces are not looked for.\n";
  return workshop;
}

Answer runOn(const std::string& path, const Workshop& workshop, const Json& request) {
  return runJob(workshop, request, readFile(path, (Limits::fileMebibytes << 20) + 1));
}

int show(const Answer& answer) {
  std::cout << answer.header.line();
  return answer.header["ok"].isTrue() ? 0 : 1;
}

int serveCommand(Arguments& arguments) {
  const std::string path = arguments.text("--socket");
  const int jobs = arguments.whole("--jobs", 1, 256, 8);
  const Workshop workshop = equip(arguments);
  // Reading the models leaves free memory behind, which each job would inherit.
  malloc_trim(0);
  serve(workshop, path, jobs);
  return 0;
}

int convertCommand(Arguments& arguments) {
  const std::string from = arguments.operand("FILE"), to = arguments.operand("OUT.jpg");
  const Json request = Json::object({{"job", "convert"},
                                     {"longest", arguments.whole("--longest", 16, 4096, 2000)},
                                     {"page", arguments.whole("--page", 1, 100'000, 1)}});
  const Answer answer = runOn(from, equip(arguments), request);
  if (answer.header["ok"].isTrue()) writeFile(to, answer.content);
  return show(answer);
}

int measureCommand(Arguments& arguments) {
  const std::string path = arguments.operand("FILE"), subject = arguments.text("--subject");
  if (!Subject::named(subject))
    throw std::runtime_error("--subject must be document, reverse, selfie, frame or portrait");
  const Json request =
      Json::object({{"job", "measure"}, {"subject", subject}, {"mrz", arguments.flag("--mrz")}});
  // The answer is JSON anyway.
  arguments.flag("--json");
  return show(runOn(path, equip(arguments), request));
}

int evaluateCommand(Arguments& arguments) {
  const std::string folder = arguments.operand("FOLDER"), out = arguments.text("--out");
  const double threshold = arguments.number("--threshold", 0, 1, 0.45);
  const bool wantsJson = arguments.flag("--json");
  const Workshop workshop = equip(arguments);
  if (!workshop.models) throw std::runtime_error("evaluate needs --models, a folder with the face models");
  const Population population = gather(folder, [&](const std::string& path, const char* subject) {
    return runOn(path, workshop, Json::object({{"job", "measure"}, {"subject", subject}})).header;
  });
  const Trial trial = compare(population, threshold);
  std::cout << (wantsJson ? reportAsJson(population, trial).line() : reportAsText(population, trial));
  if (!out.empty()) writeCurves(trial, out);
  return 0;
}

int run(Arguments arguments) {
  if (arguments.flag("--help")) {
    std::cout << usage;
    return 0;
  }
  if (arguments.flag("--version")) {
    std::cout << "vitakyc-pictures " VERSION "\n";
    return 0;
  }
  const std::string command = arguments.operand("a command");
  if (command == "serve") return serveCommand(arguments);
  if (command == "convert") return convertCommand(arguments);
  if (command == "measure") return measureCommand(arguments);
  if (command == "evaluate") return evaluateCommand(arguments);
  throw std::runtime_error(command + " is not a command; see --help");
}

} // namespace
} // namespace pictures

int main(int count, char** words) {
  std::signal(SIGPIPE, SIG_IGN);
  // No process of the same account may read this one's memory, or a job's.
  prctl(PR_SET_DUMPABLE, 0);
  // A decoder's thread would otherwise reserve an arena of its own, out of the job's memory.
  mallopt(M_ARENA_MAX, 1);
  // A job is short, so what it frees is kept for its next step, and not faulted in again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  try {
    return pictures::run(pictures::Arguments(std::span(words, count).subspan(1)));
  } catch (const std::exception& error) {
    std::cerr << "vitakyc-pictures: " << error.what() << "\n";
    return 2;
  }
}
