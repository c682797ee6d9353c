import CLinux
import Dispatch
import Glibc

private final class ThreadBody {
  let run: () -> Void

  init(_ run: @escaping () -> Void) { self.run = run }
}

/// Starts a thread that nothing will wait for.
package func startThread(_ body: @escaping @Sendable () -> Void) {
  var thread = pthread_t()
  let result = pthread_create(
    &thread, nil,
    { body in
      Unmanaged<ThreadBody>.fromOpaque(body!).takeRetainedValue().run()
      return nil
    }, Unmanaged.passRetained(ThreadBody(body)).toOpaque())
  precondition(result == 0, "the system refused a thread")
  pthread_detach(thread)
}

/// Runs a call that blocks (the disk, DNS) on another thread, while the loop goes on.
package func offLoop<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
  try await withCheckedThrowingContinuation { continuation in
    DispatchQueue.global().async { continuation.resume(with: Result(catching: work)) }
  }
}

/// The same, but the caller stops waiting at the deadline; the call itself cannot be stopped.
package func offLoop<Value: Sendable>(
  of loop: EventLoop, until deadline: Deadline, _ work: @escaping @Sendable () throws -> Value
) async throws -> Value {
  let done = Watch(on: loop)
  let task = Task {
    defer { done.notify() }
    return try await offLoop(work)
  }
  try await done.wait(for: .readable, until: deadline)
  return try await task.value
}
