import Basics
import CConfinement
import Descriptors
import Glibc
import Processes

/// A copy of this process that does one piece of work. It ends with its owner, and with this process.
package final class Fork {
  /// The status of a copy whose work threw an error, which is also a shell's for a program that cannot start.
  package static let failed = Child.Ending.exited(127)

  private let id: pid_t
  private var ending: Child.Ending?

  /// Call it once at the start of a program that forks for each job.
  package static func tuneMemory() {
    // A library's thread would otherwise reserve an arena of its own, out of the job's memory.
    mallopt(M_ARENA_MAX, 1)
    // A job is short, so what it frees is kept for its next step, and not faulted in again.
    mallopt(M_MMAP_THRESHOLD, 32 << 20)
    mallopt(M_TRIM_THRESHOLD, 128 << 20)
  }

  /// Takes up, for good, the holes that loading has left in the heap. Each copy would fill them first, at one fault
  /// for each small page, where fresh memory comes in huge pages.
  package static func fillHeap() {
    let end = sbrk(0)
    var free = Int(mallinfo2().fordblks)
    while free > 0, sbrk(0) == end, let block = malloc(4000) { free -= malloc_usable_size(block) }
  }

  /// The copy keeps only `files`, renumbered from 0, and `work` receives them in that order.
  package init(keeping files: [Descriptor], work: ([Descriptor]) throws -> Void) throws {
    id = try checked(fork_process(), "start a process")
    guard id == 0 else { return }
    do {
      try checked(set_process_option(PR_SET_PDEATHSIG, UInt(SIGKILL)), "tie a process to its parent")
      // Swift's own handler of a crash would try to run a program that prints the stack.
      for crash in [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP] { signal(crash, SIG_DFL) }
      let count = Int32(files.count)
      let copies = try files.map { try checked(fcntl($0.number, F_DUPFD, count), "copy a file") }
      let kept = try zip(copies, 0...).map { try Descriptor(dup2($0, $1), "move a file") }
      try checked(close_range(UInt32(count), .max, 0), "close files")
      // They stay open to the end, so that whoever watches one sees it close only when the process has ended.
      try withExtendedLifetime(kept) {
        try work(kept)
        _exit(0)
      }
    } catch {
      _exit(127)
    }
  }

  /// Runs a confined program with no environment, and with `files` as its input, output and errors.
  package convenience init(running program: String, _ arguments: [String], files: [Descriptor]) throws {
    try self.init(keeping: files) { _ in
      let words = ([program] + arguments).map { strdup($0) } + [nil]
      try Confinement.allowOnlyRunning(program)
      try checked(execve(program, words, [nil]), "run \(program)")
    }
  }

  deinit { stop() }

  package func wait() -> Child.Ending {
    if let ending { return ending }
    var status: Int32 = 0
    waitpid(id, &status, 0)
    let ending = Child.Ending(status: status)
    self.ending = ending
    return ending
  }

  /// Kills it, unless it has ended by itself.
  @discardableResult
  package func stop() -> Child.Ending {
    if ending == nil { kill(id, SIGKILL) }
    return wait()
  }
}
