// Runs async Swift on epoll. An `EventLoop` is one thread, a `Watch` suspends a task until a socket is ready,
// and `offLoop` moves blocking work to another thread. `Batcher` and `FairSemaphore` share work and capacity
// among tasks.
import Basics
import CLinux
import Glibc
import Synchronization

/// One thread that runs tasks and waits on epoll for the rest of the process's life. A task started with
/// `spawn` stays on it across every suspension, so a request never pays for a hop between threads.
package final class EventLoop: TaskExecutor {
  struct State {
    var jobs: [UnownedJob] = []
    var watches = WatchTable()
    var isAsleep = false
  }

  let state = Mutex(State())
  let epoll = epoll_create1(Int32(EPOLL_CLOEXEC))
  private let wakeupDescriptor = eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK))

  package init() {
    // Edge-triggered, each write wakes the loop and the counter never needs reading.
    var event = epoll_event(events: EPOLLIN.rawValue | EPOLLET.rawValue, data: epoll_data_t(u64: 0))
    precondition(
      epoll_ctl(epoll, EPOLL_CTL_ADD, wakeupDescriptor, &event) == 0, "no file descriptor for an event loop")
    startThread { self.run() }
  }

  /// The cores that this process may run on, which a container or `taskset` can narrow.
  package static var availableCores: Int {
    var cores = cpu_set_t()
    sched_getaffinity(0, MemoryLayout<cpu_set_t>.size, &cores)
    return max(1, withUnsafeBytes(of: cores) { $0.reduce(0) { $0 + $1.nonzeroBitCount } })
  }

  @discardableResult
  package func spawn(_ work: sending @escaping @isolated(any) () async -> Void) -> Task<Void, Never> {
    Task(executorPreference: self, operation: work)
  }

  package func enqueue(_ job: consuming ExecutorJob) {
    let job = UnownedJob(job)
    let wasAsleep = state.withLock { state in
      state.jobs.append(job)
      return exchange(&state.isAsleep, with: false)
    }
    if wasAsleep { wake() }
  }

  func wake() { eventfd_write(wakeupDescriptor, 1) }

  private func run() {
    var events = [epoll_event](repeating: epoll_event(), count: 256)
    var jobs: [UnownedJob] = []
    var woken: [WatchTable.Wakeup] = []
    while true {
      // A few rounds let a job's follow-up run without a system call, yet never starve the sockets.
      for _ in 0..<4 {
        state.withLock { swap(&$0.jobs, &jobs) }
        if jobs.isEmpty { break }
        for job in jobs { job.runSynchronously(on: asUnownedTaskExecutor()) }
        jobs.removeAll(keepingCapacity: true)
      }
      let timeout = state.withLock { state in
        state.isAsleep = state.jobs.isEmpty
        return state.isAsleep ? max(0, state.watches.nextSweep.milliseconds - Deadline.now.milliseconds) : 0
      }
      let count = max(0, epoll_wait(epoll, &events, Int32(events.count), Int32(clamping: timeout)))
      state.withLock { state in
        state.isAsleep = false
        for event in events[..<Int(count)] {
          if let wakeup = state.watches.mark(event.data.u64, Readiness(epoll: event.events)) {
            woken.append(wakeup)
          }
        }
        state.watches.sweep(at: .now, into: &woken)
      }
      for wakeup in woken { wakeup.resume() }
      woken.removeAll(keepingCapacity: true)
    }
  }

  /// Returns early if the task is cancelled.
  package func sleep(for span: Duration) async {
    let watch = Watch(on: self)
    await withTaskCancellationHandler {
      try? await watch.wait(for: .readable, until: .after(span))
    } onCancel: {
      watch.notify()
    }
  }

  /// Runs `work` now and then at intervals, until the task that is returned is cancelled.
  package func every(_ interval: Duration, _ work: @escaping @Sendable () async -> Void) -> Task<Void, Never>
  {
    spawn {
      while !Task.isCancelled {
        await work()
        await self.sleep(for: interval)
      }
    }
  }
}
