#include "service/confinement.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "failure.hpp"
#include "files.hpp"

namespace pictures {
namespace {

/// Whatever it does not allow fails with EPERM, so that a library that probes for something carries on.
class Filter {
public:
  Filter() {
    allow({"read",         "write",           "close",         "brk",          "munmap",
           "mremap",       "madvise",         "futex",         "sched_yield",  "exit",
           "exit_group",   "set_robust_list", "rseq",          "rt_sigaction", "rt_sigprocmask",
           "rt_sigreturn", "restart_syscall", "clock_gettime", "gettimeofday", "getrandom",
           "getpid",       "gettid"});
  }
  ~Filter() { seccomp_release(rules); }
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;

  void allow(std::initializer_list<const char*> calls) {
    for (const char* call : calls) answer(call, SCMP_ACT_ALLOW);
  }

  void allowWhen(const char* call, unsigned argument, scmp_datum_t mask, scmp_datum_t value) {
    const scmp_arg_cmp condition{argument, SCMP_CMP_MASKED_EQ, mask, value};
    require(seccomp_rule_add_array(rules, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(call), 1, &condition));
  }

  void answer(const char* call, std::uint32_t action) {
    require(seccomp_rule_add(rules, action, seccomp_syscall_resolve_name(call), 0));
  }

  void load() { require(seccomp_load(rules)); }

private:
  static void require(int result) {
    if (result < 0) throw std::system_error(-result, std::generic_category(), "cannot filter system calls");
  }

  scmp_filter_ctx rules = seccomp_init(SCMP_ACT_ERRNO(EPERM));
};

/// Landlock also keeps a process out of other processes' memory. A kernel without it leaves files to the
/// unit's own protection.
void hideFilesBut(const std::string& program) {
  constexpr __u64 reading =
      LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
  landlock_ruleset_attr handled{};
  handled.handled_access_fs = reading;
  const File rules(static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  if (rules.descriptor() < 0) return;
  const auto show = [&](const char* path, __u64 access) {
    const File place(open(path, O_PATH | O_CLOEXEC));
    if (place.descriptor() < 0) return;
    const landlock_path_beneath_attr rule{access, place.descriptor()};
    checked(syscall(SYS_landlock_add_rule, rules.descriptor(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0),
            "show a path");
  };
  for (const char* folder : {"/usr", "/lib", "/lib64", "/etc/fonts", "/var/cache/fontconfig"})
    show(folder, reading);
  for (const char* file : {"/etc/ld.so.cache", program.c_str()})
    show(file, reading & ~LANDLOCK_ACCESS_FS_READ_DIR);
  checked(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "give up privileges");
  checked(syscall(SYS_landlock_restrict_self, rules.descriptor(), 0), "hide files");
}

} // namespace

void limitResources(const Limits& limits) {
  const rlim_t bytes = static_cast<rlim_t>(limits.memoryMebibytes) << 20;
  const rlimit memory{bytes, bytes}, none{0, 0};
  checked(setrlimit(RLIMIT_AS, &memory), "limit memory");
  checked(setrlimit(RLIMIT_CORE, &none), "forbid core dumps");
}

void confineToComputing() {
  Filter filter;
  filter.allowWhen("mmap", 2, PROT_EXEC, 0);
  filter.allowWhen("mprotect", 2, PROT_EXEC, 0);
  // The HEVC decoder starts a thread. A filter cannot read clone3's flags, so glibc is sent back to clone.
  filter.allowWhen("clone", 0, CLONE_THREAD, CLONE_THREAD);
  filter.answer("clone3", SCMP_ACT_ERRNO(ENOSYS));
  filter.load();
}

void confineToRun(const std::string& program) {
  hideFilesBut(program);
  Filter filter;
  filter.allow({"execve",    "mmap",       "mprotect",   "arch_prctl", "set_tid_address", "pread64",
                "lseek",     "fstat",      "newfstatat", "fstatfs",    "statx",           "access",
                "faccessat", "faccessat2", "readlink",   "readlinkat", "getdents64",      "fadvise64",
                "getuid",    "geteuid",    "getgid",     "getegid",    "uname",           "sysinfo"});
  filter.allowWhen("openat", 2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY);
  filter.load();
}

} // namespace pictures
