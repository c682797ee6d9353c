#include "codecs/pdf.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "failure.hpp"
#include "files.hpp"
#include "service/confinement.hpp"

namespace pictures {
namespace {

/// Empty if the program is not installed.
std::string onPath(const std::string& name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path ? path : "/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::string candidate = folder + "/" + name;
    if (access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  return "";
}

[[noreturn]] void become(std::vector<std::string> words, const File& input, const File& output) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  char* environment[] = {nullptr};
  try {
    checked(prctl(PR_SET_PDEATHSIG, SIGKILL), "tie a program to its job");
    checked(dup2(input.descriptor(), STDIN_FILENO), "pass on the file");
    checked(dup2(output.descriptor(), STDOUT_FILENO), "pass on the pipe");
    checked(close_range(STDERR_FILENO + 1, ~0U, 0), "close files");
    confineToRun(words[0]);
    execve(arguments[0], arguments.data(), environment);
  } catch (const std::exception&) {
    // It is reported below, like a program that could not start.
  }
  _exit(127);
}

Bytes outputOf(const std::vector<std::string>& words, ByteView file, std::size_t atMost) {
  const File input = File::inMemory(file);
  auto [reading, writing] = File::pipe();
  const pid_t child = checked(fork(), "start a program");
  if (child == 0) become(words, input, writing);
  writing = File();
  Bytes output;
  reading.read(output, atMost);
  reading = File();
  int status = 0;
  checked(waitpid(child, &status, 0), "wait for a program");
  if (!WIFEXITED(status) || WEXITSTATUS(status) == 127)
    throw Failure("crashed", "The program that draws PDF pages crashed, or could not start.");
  if (WEXITSTATUS(status) != 0)
    throw Failure("corrupt", "The PDF file is damaged, needs a password, or has no such page.");
  return output;
}

} // namespace

bool isPdf(ByteView opening) {
  // Scanners and mail programs leave a byte order mark or blank lines before the header.
  opening = opening.first(std::min(opening.size(), pdfOpeningSize));
  const auto start = std::ranges::find_if(opening, [](int byte) { return byte > ' ' && byte < 0x80; });
  return textOf({start, opening.end()}).starts_with("%PDF-");
}

bool canDrawPdf() { return !onPath("pdftoppm").empty() && !onPath("pdfinfo").empty(); }

PdfDrawing drawPdf(ByteView file, int page, int side) {
  if (!canDrawPdf()) throw Failure("unsupported", "Drawing a PDF needs Debian's package poppler-utils.");
  const std::string number = std::to_string(page);
  return {outputOf({onPath("pdfinfo"), "-"}, file, 1 << 20),
          outputOf({onPath("pdftoppm"), "-f", number, "-l", number, "-cropbox", "-scale-to",
                    std::to_string(side), "-"},
                   file, 4UL * (side + 8) * (side + 8))};
}

Decoded decode(const PdfDrawing& drawing) {
  std::istringstream header(std::string(textOf(drawing.page).substr(0, 32)));
  std::string magic;
  int width = 0, height = 0, top = 0;
  header >> magic >> width >> height >> top;
  if (magic != "P6" || top != 255 || width < 1 || height < 1 || 3UL * width * height > drawing.page.size())
    throw corrupt("PDF");
  Picture picture(width, height);
  std::ranges::copy(ByteView(drawing.page).last(picture.pixels.size()), picture.row(0));

  // The title comes earlier, and may hold anything.
  const std::string description = std::string("\n").append(textOf(drawing.description));
  const std::size_t line = description.rfind("\nPages:");
  const int pages = line == description.npos ? 1 : std::max(1, std::atoi(description.c_str() + line + 7));
  return {std::move(picture), "application/pdf", width, height, 1, pages};
}

} // namespace pictures
