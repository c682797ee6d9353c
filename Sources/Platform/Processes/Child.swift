import Basics
import CLinux
import EventLoop
import Glibc
import Synchronization

/// A process that we started. It leads a process group of its own, so Ctrl-C reaches us alone and we choose
/// the order in which things stop. One task at a time may wait for it.
package final class Child: Sendable {
  package enum Ending: Sendable, Equatable, CustomStringConvertible {
    case exited(Int)
    case killed(signal: Int)

    /// From what `waitpid` gives.
    package init(status: Int32) {
      let signal = Int(status & 0x7F)
      self = signal == 0 ? .exited(Int(status >> 8 & 0xFF)) : .killed(signal: signal)
    }

    package var description: String {
      switch self {
      case .exited(let status): "exit status \(status)"
      case .killed(let signal): "signal \(signal)"
      }
    }
  }

  private let state = Mutex<(id: pid_t, ending: Ending?)>((0, nil))
  private let ended: Watch

  package var id: Int { Int(state.withLock { $0.id }) }
  /// Nil while the process runs.
  package var ending: Ending? { state.withLock { $0.ending } }

  init(_ command: Command, output: Int32, errors: Int32, on loop: EventLoop) async throws {
    ended = Watch(on: loop)
    // If whoever started us left this signal ignored, the kernel would discard how children end.
    Glibc.signal(SIGCHLD, SIG_DFL)
    try await withCheckedThrowingContinuation { (started: CheckedContinuation<Void, any Error>) in
      // A parent-death signal fires when the spawning thread ends, so this one lasts as long as the child.
      startThread {
        do {
          let id = try command.spawn(output: output, errors: errors)
          self.state.withLock { $0.id = id }
          started.resume()
          self.reap(id)
        } catch {
          started.resume(throwing: error)
        }
      }
    }
  }

  /// Does nothing once the process has ended, when its id may be another's.
  package func signal(_ number: Int32) {
    state.withLock { if $0.ending == nil { kill($0.id, number) } }
  }

  package func wait() async -> Ending {
    while true {
      if let ending { return ending }
      try? await ended.wait(for: .readable, until: .never)
    }
  }

  /// Sends the signal, and kills the process if it has not ended in time.
  package func stop(with number: Int32, timeout: Duration) async {
    signal(number)
    signal(SIGCONT)
    let deadline = Deadline.after(timeout)
    while ending == nil, !deadline.hasPassed { try? await ended.wait(for: .readable, until: deadline) }
    signal(SIGKILL)
    _ = await wait()
  }

  private func reap(_ id: pid_t) {
    var details = siginfo_t()
    while waitid(P_PID, id_t(id), &details, WEXITED | WNOWAIT) != 0, errno == EINTR {}
    state.withLock { state in
      // The id cannot be reused before `waitpid`, so this kills only the processes that the child left in its
      // group.
      kill(-id, SIGKILL)
      var status: Int32 = 0
      waitpid(id, &status, 0)
      state.ending = Ending(status: status)
    }
    ended.notify()
  }
}

extension Command {
  fileprivate func spawn(output: Int32, errors: Int32) throws -> pid_t {
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO)
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO)
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0)
    // Copying a descriptor onto itself clears its close-on-exec flag.
    for descriptor in inherited { posix_spawn_file_actions_adddup2(&actions, descriptor, descriptor) }
    if let folder { posix_spawn_file_actions_addchdir_np(&actions, folder.description) }

    // Signals that we ignore or block would otherwise stay so in the child.
    var attributes = posix_spawnattr_t()
    var all = sigset_t()
    var none = sigset_t()
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    sigfillset(&all)
    sigemptyset(&none)
    posix_spawnattr_setsigdefault(&attributes, &all)
    posix_spawnattr_setsigmask(&attributes, &none)
    posix_spawnattr_setflags(
      &attributes, Int16(POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP))

    let lists = [[program.description] + arguments, environment].map { $0.map { strdup($0) } + [nil] }
    defer { for string in lists.joined() { free(string) } }
    var id: pid_t = 0
    let code = posix_spawn(&id, program.description, &actions, &attributes, lists[0], lists[1])
    guard code == 0 else { throw Failure.system("run \(program)", code: code) }
    return id
  }
}
