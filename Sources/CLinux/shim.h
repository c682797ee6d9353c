// The Linux calls that Swift's Glibc module leaves out.
#include <sched.h>
#include <spawn.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/socket.h>

// glibc declares these only under _GNU_SOURCE, which cannot be set for one module alone.
int accept4(int listener, struct sockaddr *address, socklen_t *length, int flags);
int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags);
int sched_getaffinity(pid_t process, size_t size, cpu_set_t *cores);
int posix_spawn_file_actions_addchdir_np(posix_spawn_file_actions_t *actions, const char *folder);

static const unsigned RENAME_WITHOUT_REPLACING = 1;
