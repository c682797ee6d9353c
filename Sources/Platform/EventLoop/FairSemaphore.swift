import Synchronization

/// Lets a few tasks work at once, and the others follow in the order in which they came.
///
/// Tasks may name a party. A party holds one place at a time, and after each turn its other tasks go to the back,
/// so however many it has, it delays the others no more than one task would.
package final class FairSemaphore: Sendable {
  private struct Waiter {
    let party: String?
    let turn: Watch
  }

  private struct State {
    var free: Int
    var inside: Set<String> = []
    var waiting: [Waiter] = []

    func hasRoom(for party: String?) -> Bool { free > 0 && party.map(inside.contains) != true }

    mutating func admit(_ party: String?) {
      free -= 1
      if let party { inside.insert(party) }
    }
  }

  private let state: Mutex<State>

  package init(places: Int) { state = Mutex(State(free: places)) }

  /// Throws `TimedOut` if no place comes free by the deadline.
  package func pass<Value>(
    for party: String? = nil, on loop: EventLoop, until deadline: Deadline, _ work: () async throws -> Value
  ) async throws -> Value {
    try await enter(for: party, on: loop, until: deadline)
    defer { leave(for: party) }
    return try await work()
  }

  /// Unless it throws, the caller must `leave`.
  package func enter(for party: String?, on loop: EventLoop, until deadline: Deadline) async throws {
    let turn = Watch(on: loop)
    var isWaiting = state.withLock { state in
      if state.hasRoom(for: party) {
        state.admit(party)
        return false
      }
      state.waiting.append(Waiter(party: party, turn: turn))
      return true
    }
    while isWaiting {
      try? await turn.wait(for: .readable, until: deadline)
      // `leave` grants a place by removing its waiter from the list. That can happen just at the deadline, so
      // the list decides.
      isWaiting = try state.withLock { state in
        guard let position = state.waiting.firstIndex(where: { $0.turn === turn }) else { return false }
        guard deadline.hasPassed else { return true }
        state.waiting.remove(at: position)
        throw TimedOut()
      }
    }
  }

  package func leave(for party: String?) {
    let next: Watch? = state.withLock { state in
      state.free += 1
      if let party {
        state.inside.remove(party)
        state.waiting =
          state.waiting.filter { $0.party != party } + state.waiting.filter { $0.party == party }
      }
      guard let position = state.waiting.firstIndex(where: { state.hasRoom(for: $0.party) }) else {
        return nil
      }
      let waiter = state.waiting.remove(at: position)
      state.admit(waiter.party)
      return waiter.turn
    }
    next?.notify()
  }
}
