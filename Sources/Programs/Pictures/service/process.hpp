#pragma once

#include <chrono>
#include <optional>
#include <sys/types.h>

#include "files.hpp"
#include "jobs/job.hpp"

namespace pictures {

/// One job, in a child of its own. The parent never reads a request, so no child inherits a picture.
class JobProcess {
public:
  using Clock = std::chrono::steady_clock;

  /// The child reads from `request` and writes to `reply`, which may be the same socket.
  JobProcess(const Workshop& workshop, const File& request, File reply);
  ~JobProcess();
  JobProcess(const JobProcess&) = delete;
  JobProcess& operator=(const JobProcess&) = delete;

  /// Hangs up when the child ends.
  int lifeline() const { return signs.descriptor(); }
  /// Hangs up when nobody waits for the answer any more.
  int caller() const { return output.descriptor(); }
  int millisecondsLeft() const;

  /// Ends the child, and answers in its place if it had not begun to. Returns what it answered then.
  std::optional<Failure> finish();

private:
  int stop();

  File output;
  File signs;
  int seconds;
  Clock::time_point deadline;
  pid_t child = 0;
};

/// For the commands: the same child and the same limits as behind the socket.
Answer runJob(const Workshop& workshop, Json request, ByteView file);

} // namespace pictures
