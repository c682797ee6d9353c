#include "service/process.hpp"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "service/confinement.hpp"

namespace pictures {
namespace {

constexpr int signsDescriptor = 3;

/// Above all, the other jobs' connections go. So does the log, where a library might quote a file.
void keepOnly(const File& request, const File& reply, const File& signs) {
  const File nowhere(checked(open("/dev/null", O_WRONLY), "open /dev/null"));
  int kept[] = {request.descriptor(), reply.descriptor(), nowhere.descriptor(), signs.descriptor()};
  for (int& each : kept) each = checked(fcntl(each, F_DUPFD, signsDescriptor + 1), "copy a file");
  for (int number = 0; number <= signsDescriptor; ++number)
    checked(dup2(kept[number], number), "move a file");
  checked(close_range(signsDescriptor + 1, ~0U, 0), "close files");
}

void work(const Workshop& workshop) {
  const File request(STDIN_FILENO), reply(STDOUT_FILENO);
  limitResources(workshop.limits);
  const Answer answer = perform(workshop, request);
  const std::string line = answer.header.line();
  checked(write(signsDescriptor, "!", 1), "say that the answer begins");
  reply.write(bytesOf(line));
  reply.write(answer.content);
}

} // namespace

JobProcess::JobProcess(const Workshop& workshop, const File& request, File reply)
    : output(std::move(reply)), seconds(workshop.limits.seconds),
      deadline(Clock::now() + std::chrono::seconds(seconds)) {
  auto [reading, writing] = File::pipe();
  checked(fcntl(reading.descriptor(), F_SETFL, O_NONBLOCK), "set up a pipe");
  signs = std::move(reading);
  child = checked(fork(), "start a job");
  if (child != 0) return;
  try {
    checked(prctl(PR_SET_PDEATHSIG, SIGKILL), "tie a job to the worker");
    keepOnly(request, output, writing);
    work(workshop);
    _exit(0);
  } catch (...) {
    _exit(1);
  }
}

JobProcess::~JobProcess() { stop(); }

int JobProcess::millisecondsLeft() const {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  return static_cast<int>(std::max<long>(0, left.count()));
}

int JobProcess::stop() {
  int status = 0;
  if (child == 0) return status;
  kill(child, SIGKILL);
  waitpid(std::exchange(child, 0), &status, 0);
  return status;
}

std::optional<Failure> JobProcess::finish() {
  const int status = stop();
  char sign = 0;
  if (read(signs.descriptor(), &sign, 1) == 1) return std::nullopt;
  const std::string end = WIFSIGNALED(status) ? "signal " + std::to_string(WTERMSIG(status))
                                              : "status " + std::to_string(WEXITSTATUS(status));
  const Failure failure = millisecondsLeft() == 0
                              ? Failure("timeout", "The job took over " + std::to_string(seconds) + " s.")
                              : Failure("crashed", "The job's process ended with " + end + ".");
  // A child that was taken over may have filled the socket, and the worker must never wait for one caller.
  const std::string line = refusal(failure).header.line();
  fcntl(output.descriptor(), F_SETFL, O_NONBLOCK);
  const bool isHeard = write(output.descriptor(), line.data(), line.size()) >= 0 || errno != EPIPE;
  return isHeard ? std::optional(failure) : std::nullopt;
}

Answer runJob(const Workshop& workshop, Json request, ByteView file) {
  request.set("size", file.size());
  const File input = File::inMemory(), output = File::inMemory();
  input.write(bytesOf(request.line()));
  input.write(file);
  input.rewind();

  JobProcess job(workshop, input, File(checked(dup(output.descriptor()), "copy a file")));
  pollfd end{job.lifeline(), 0, 0};
  checked(poll(&end, 1, job.millisecondsLeft()), "wait for a job");
  job.finish();

  Bytes written;
  output.rewind();
  output.read(written, Limits::fileMebibytes << 20);
  const auto newline = std::ranges::find(written, '\n');
  if (newline == written.end()) return refusal({"crashed", "The job's answer was cut short."});
  return {Json::parse(textOf({written.begin(), newline})), Bytes(newline + 1, written.end())};
}

} // namespace pictures
