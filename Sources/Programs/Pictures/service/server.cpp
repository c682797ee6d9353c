#include "service/server.hpp"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <iostream>
#include <list>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "service/process.hpp"

namespace pictures {
namespace {

File socketFromSystemd() {
  constexpr int first = 3;
  const auto is = [](const char* name, const std::string& value) {
    const char* text = std::getenv(name);
    return text && value == text;
  };
  if (!is("LISTEN_PID", std::to_string(getpid())) || !is("LISTEN_FDS", "1"))
    throw std::runtime_error("give --socket PATH, or start it from a systemd unit that passes one socket");
  const auto option = [](int name) {
    int value = 0;
    socklen_t size = sizeof value;
    checked(getsockopt(first, SOL_SOCKET, name, &value, &size), "examine systemd's socket");
    return value;
  };
  if (option(SO_DOMAIN) != AF_UNIX || !option(SO_ACCEPTCONN))
    throw std::runtime_error("the socket's unit must have a path as ListenStream, and Accept=no");
  return File(first);
}

File attached(const std::string& path, decltype(connect) attach, bool& isDone) {
  sockaddr_un address{AF_UNIX, {}};
  if (path.size() >= sizeof address.sun_path) throw std::runtime_error("the socket's path is too long");
  path.copy(address.sun_path, path.size());
  File socket(checked(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "make a socket"));
  isDone = attach(socket.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  return socket;
}

/// The socket is made under another name, so that whoever sees the path can connect.
File socketAt(const std::string& path) {
  bool isDone = false;
  if (std::filesystem::exists(path)) {
    if (!std::filesystem::is_socket(path)) throw std::runtime_error(path + " exists and is not a socket");
    const File probe = attached(path, connect, isDone);
    if (isDone || errno == EAGAIN) throw std::runtime_error("another worker listens on " + path);
  }
  const std::string draft = path + "~";
  if (std::filesystem::is_socket(draft)) unlink(draft.c_str());
  const mode_t usual = umask(0117);
  File socket = attached(draft, bind, isDone);
  umask(usual);
  checked(isDone ? listen(socket.descriptor(), 128) : -1, "listen on " + path);
  checked(rename(draft.c_str(), path.c_str()), "listen on " + path);
  return socket;
}

File stopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  checked(sigprocmask(SIG_BLOCK, &signals, nullptr), "block signals");
  return File(checked(signalfd(-1, &signals, SFD_CLOEXEC), "watch signals"));
}

void admit(const Workshop& workshop, const File& listener, std::list<JobProcess>& running) {
  const File connection(accept4(listener.descriptor(), nullptr, nullptr, SOCK_CLOEXEC));
  if (connection.descriptor() < 0) return;
  try {
    running.emplace_back(workshop, connection, File(checked(dup(connection.descriptor()), "copy a socket")));
  } catch (const std::system_error& error) {
    std::cerr << "A job was turned away: " << error.what() << "\n";
  }
}

} // namespace

void serve(const Workshop& workshop, const std::string& path, int jobs) {
  const File stop = stopSignals();
  const File listener = path.empty() ? socketFromSystemd() : socketAt(path);
  checked(fcntl(listener.descriptor(), F_SETFL, O_NONBLOCK), "set up the socket");
  std::cerr << "Ready, " << (workshop.models ? "with" : "without") << " face models.\n";

  for (std::list<JobProcess> running;;) {
    const bool hasRoom = std::ssize(running) < jobs;
    std::vector<pollfd> watched{{stop.descriptor(), POLLIN, 0},
                                {hasRoom ? listener.descriptor() : -1, POLLIN, 0}};
    for (const JobProcess& job : running)
      watched.insert(watched.end(), {{job.lifeline(), 0, 0}, {job.caller(), 0, 0}});
    // The oldest job has the nearest deadline.
    const int patience = running.empty() ? -1 : running.front().millisecondsLeft();
    if (poll(watched.data(), watched.size(), patience) < 0 && errno != EINTR) checked(-1, "wait");
    if (watched[0].revents) break;

    const pollfd* events = watched.data() + 2;
    for (auto job = running.begin(); job != running.end(); events += 2) {
      if (!events[0].revents && !events[1].revents && job->millisecondsLeft() > 0) {
        ++job;
        continue;
      }
      if (const auto failure = job->finish()) std::cerr << failure->what() << "\n";
      job = running.erase(job);
    }
    if (watched[1].revents) admit(workshop, listener, running);
  }
  if (!path.empty()) unlink(path.c_str());
}

} // namespace pictures
