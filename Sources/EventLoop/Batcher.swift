import Synchronization

package struct Overloaded: Error, CustomStringConvertible {
  package let description = "too many requests are waiting for the database"

  package init() {}
}

/// Turns everything that is waiting into one call, one call at a time. There is no timer: a batch is what
/// arrived during the previous one, so an idle system answers at once and a busy one shares each round trip.
package final class Batcher<Input: Sendable, Output: Sendable>: Sendable {
  /// Gives one output for each input, in order.
  package typealias Work = @Sendable ([Input]) async throws -> [Output]

  private struct Queue {
    var waiting: [(input: Input, continuation: UnsafeContinuation<Output, any Error>)] = []
    var isDraining = false
  }

  private let queue = Mutex(Queue())
  private let loop: EventLoop
  private let batchSize: Int
  private let capacity: Int
  private let work: Work

  package init(on loop: EventLoop, batchSize: Int, capacity: Int, work: @escaping Work) {
    (self.loop, self.batchSize, self.capacity, self.work) = (loop, batchSize, capacity, work)
  }

  /// Throws `Overloaded` at once when `capacity` inputs are already waiting.
  package func submit(_ input: Input) async throws -> Output {
    try await withUnsafeThrowingContinuation { continuation in
      let (isAccepted, mustStart) = queue.withLock { queue in
        guard queue.waiting.count < capacity else { return (false, false) }
        queue.waiting.append((input, continuation))
        return (true, !exchange(&queue.isDraining, with: true))
      }
      if !isAccepted { continuation.resume(throwing: Overloaded()) }
      if mustStart { loop.spawn { await self.drain() } }
    }
  }

  private func drain() async {
    while true {
      let batch = queue.withLock { queue in
        let batch = Array(queue.waiting.prefix(batchSize))
        queue.waiting.removeFirst(batch.count)
        queue.isDraining = !batch.isEmpty
        return batch
      }
      if batch.isEmpty { return }
      do {
        let outputs = try await work(batch.map(\.input))
        precondition(outputs.count == batch.count)
        for (item, output) in zip(batch, outputs) { item.continuation.resume(returning: output) }
      } catch {
        // Those behind have waited as long and would meet the same fault, so nobody waits out two timeouts.
        let behind = queue.withLock { exchange(&$0.waiting, with: []) }
        for item in batch + behind { item.continuation.resume(throwing: error) }
      }
    }
  }
}
