import Foundation

/// All of the flow's state is on this one actor, away from the app's main thread.
@globalActor
package actor Core {
  package static let shared = Core()
}

/// `Mutex` needs iOS 18.
final class Locked<Value>: @unchecked Sendable {
  private let lock = NSLock()
  private var value: Value

  init(_ value: Value) { self.value = value }

  func use<Outcome>(_ work: (inout Value) throws -> Outcome) rethrows -> Outcome {
    lock.lock()
    defer { lock.unlock() }
    return try work(&value)
  }
}

/// Lets tasks wait for a condition on the flow's state.
@Core
final class Signal {
  private var listeners: [UUID: AsyncStream<Void>.Continuation] = [:]

  func fire() {
    for listener in listeners.values { listener.yield() }
  }

  /// Tests the condition now, and again after each `fire`. It throws only if the task is cancelled.
  func wait(atMost seconds: Double? = nil, until isMet: () -> Bool) async throws {
    if isMet() { return }
    let id = UUID()
    let (changes, listener) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
    listeners[id] = listener
    let timer = seconds.map { after($0) { listener.finish() } }
    defer {
      listeners[id] = nil
      timer?.cancel()
    }
    for await _ in changes where isMet() { return }
    try Task.checkCancellation()
  }
}

/// Cancel the task to call it off.
func after(_ seconds: Double, _ action: @escaping @Core () -> Void) -> Task<Void, Never> {
  Task { @Core in
    try? await Task.sleep(nanoseconds: UInt64(seconds * 1e9))
    if !Task.isCancelled { action() }
  }
}

/// Awaits a completion handler. Unlike a continuation, it tolerates a second call, and can be cancelled.
func firstAnswer<Value: Sendable>(
  _ ask: @Sendable (@escaping @Sendable (Result<Value, any Error>) -> Void) -> Void
) async throws -> Value {
  let (answers, continuation) = AsyncThrowingStream.makeStream(of: Value.self)
  ask { continuation.yield(with: $0) }
  for try await answer in answers { return answer }
  throw CancellationError()
}

extension Task where Failure == any Error {
  /// For a shared task: a caller that is cancelled stops waiting, and the task goes on for the others.
  func join() async throws -> Success {
    try await firstAnswer { completion in Task<Void, Never> { completion(await self.result) } }
  }
}

/// Calls the app in the order of the calls, which separate tasks would not keep.
func tell<Value: Sendable>(_ listener: (@MainActor (Value) -> Void)?, _ value: Value) {
  guard let listener else { return }
  DispatchQueue.main.async { listener(value) }
}
