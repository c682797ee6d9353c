// probe free|computing|running FOLDER: confines itself as a job does, and prints what it can still do.
// FOLDER holds the test's own file "secret" and socket "listener".
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "service/confinement.hpp"

namespace {

bool canConnect(const std::string& path) {
  sockaddr_un address{AF_UNIX, {}};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return connect(socket(AF_UNIX, SOCK_STREAM, 0), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
}

bool canFork() {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  return child > 0;
}

} // namespace

int main(int count, char** words) {
  if (count != 3) return 2;
  const std::string mode = words[1], folder = words[2];
  if (mode == "computing") pictures::confineToComputing();
  if (mode == "running") pictures::confineToRun("/usr/bin/true");
  const std::pair<const char*, bool> attempts[] = {
      {"landlock", syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION) > 0},
      {"read", open((folder + "/secret").c_str(), O_RDONLY) >= 0},
      {"library", open("/usr/bin/true", O_RDONLY) >= 0},
      {"write", open((folder + "/made").c_str(), O_WRONLY | O_CREAT, 0600) >= 0},
      {"connect", canConnect(folder + "/listener")},
      {"network", socket(AF_INET, SOCK_DGRAM, 0) >= 0},
      {"fork", canFork()},
      {"signal", kill(getpid(), 0) == 0},
      {"code", mmap(nullptr, 4096, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED}};
  for (const auto& [name, isPossible] : attempts)
    if (isPossible) std::cout << name << "\n";
}
