/// The suspended tasks of one event loop, with the event and the deadline that each waits for.
struct WatchTable {
  struct Waiter {
    let interest: Readiness
    let deadline: Deadline
    let continuation: UnsafeContinuation<Bool, Never>
  }

  /// A task to resume once the loop's lock is released.
  struct Wakeup {
    let continuation: UnsafeContinuation<Bool, Never>
    let isReady: Bool

    func resume() { continuation.resume(returning: isReady) }
  }

  private struct Slot {
    var ready: Readiness = []
    var waiter: Waiter?
  }

  private var slots: [UInt64: Slot] = [:]
  private var lastID: UInt64 = 0

  /// Nearly every wait ends before its deadline, so deadlines are not kept sorted: the table is swept when
  /// the earliest one that it has seen comes.
  private(set) var nextSweep = Deadline.never

  mutating func add() -> UInt64 {
    lastID += 1
    slots[lastID] = Slot()
    return lastID
  }

  mutating func remove(_ id: UInt64) { slots[id] = nil }

  mutating func park(_ waiter: Waiter, on id: UInt64) -> Wakeup? {
    slots[id]?.waiter = waiter
    nextSweep = min(nextSweep, waiter.deadline)
    return mark(id, [])
  }

  mutating func mark(_ id: UInt64, _ readiness: Readiness) -> Wakeup? {
    guard let position = slots.index(forKey: id) else { return nil }
    let ready = slots.values[position].ready.union(readiness)
    guard let waiter = slots.values[position].waiter, !ready.isDisjoint(with: waiter.interest) else {
      slots.values[position].ready = ready
      return nil
    }
    slots.values[position] = Slot(ready: ready.subtracting(waiter.interest))
    return Wakeup(continuation: waiter.continuation, isReady: true)
  }

  mutating func take(_ readiness: Readiness, from id: UInt64) -> Bool {
    slots[id]?.ready.remove(readiness) != nil
  }

  mutating func sweep(at now: Deadline, into woken: inout [Wakeup]) {
    guard nextSweep <= now else { return }
    var earliest = Deadline.never
    var position = slots.startIndex
    while position != slots.endIndex {
      if let waiter = slots.values[position].waiter {
        if waiter.deadline <= now {
          woken.append(Wakeup(continuation: waiter.continuation, isReady: false))
          slots.values[position].waiter = nil
        } else {
          earliest = min(earliest, waiter.deadline)
        }
      }
      slots.formIndex(after: &position)
    }
    // The floor bounds the cost of sweeping when thousands of deadlines fall close together.
    nextSweep = max(earliest, now + .milliseconds(5))
  }
}
