import Basics
import CConfinement
import Glibc

/// A seccomp filter. Whatever it does not allow fails with EPERM, so that a library that probes for something
/// carries on.
final class SystemCallFilter {
  private let rules = seccomp_init(seccomp_failing_with(EPERM))

  init() throws {
    try allow(
      """
      read write close brk munmap mremap madvise futex sched_yield exit exit_group set_robust_list rseq
      rt_sigaction rt_sigprocmask rt_sigreturn restart_syscall clock_gettime gettimeofday getrandom getpid gettid
      """)
  }

  deinit { seccomp_release(rules) }

  /// The names are separated by spaces.
  func allow(_ calls: String) throws {
    for call in calls.split(whereSeparator: \.isWhitespace) { try add(String(call), action: SCMP_ACT_ALLOW) }
  }

  func allow(_ call: String, whenArgument argument: UInt32, masked mask: Int32, is value: Int32) throws {
    let condition = scmp_arg_cmp(
      arg: argument, op: SCMP_CMP_MASKED_EQ, datum_a: UInt64(mask), datum_b: UInt64(value))
    try add(call, action: SCMP_ACT_ALLOW, conditions: [condition])
  }

  func fail(_ call: String, with code: Int32) throws { try add(call, action: seccomp_failing_with(code)) }

  func load() throws { try require(seccomp_load(rules)) }

  private func add(_ call: String, action: UInt32, conditions: [scmp_arg_cmp] = []) throws {
    let number = seccomp_syscall_resolve_name(call)
    try require(seccomp_rule_add_array(rules, action, number, UInt32(conditions.count), conditions))
  }

  private func require(_ result: Int32) throws {
    guard result >= 0 else { throw Failure.system("filter system calls", code: -result) }
  }
}
