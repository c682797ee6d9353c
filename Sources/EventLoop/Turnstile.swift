import Synchronization

/// Lets a few tasks work at once, and the others follow in the order in which they came.
package final class Turnstile: Sendable {
  private struct State {
    var free: Int
    var waiting: [Watch] = []
  }

  private let state: Mutex<State>

  package init(places: Int) { state = Mutex(State(free: places)) }

  /// Throws `TimedOut` if no place comes free by the deadline.
  package func pass<Value>(on loop: EventLoop, until deadline: Deadline, _ work: () async throws -> Value)
    async throws -> Value
  {
    try await enter(Watch(on: loop), until: deadline)
    defer { leave() }
    return try await work()
  }

  private func enter(_ turn: Watch, until deadline: Deadline) async throws {
    var isWaiting = state.withLock { state in
      if state.free > 0 {
        state.free -= 1
        return false
      }
      state.waiting.append(turn)
      return true
    }
    while isWaiting {
      try? await turn.wait(for: .readable, until: deadline)
      // Whoever leaves hands the place over by taking us off the list, which may happen at the very deadline.
      isWaiting = try state.withLock { state in
        guard let position = state.waiting.firstIndex(where: { $0 === turn }) else { return false }
        guard deadline.hasPassed else { return true }
        state.waiting.remove(at: position)
        throw TimedOut()
      }
    }
  }

  private func leave() {
    let next: Watch? = state.withLock { state in
      guard state.waiting.isEmpty else { return state.waiting.removeFirst() }
      state.free += 1
      return nil
    }
    next?.notify()
  }
}
