import Checks
import EventLoop
import Synchronization

/// Schedules the pictures of one case in the worker's queues; it belongs to one task. Only time spent in the
/// worker counts against the case's limit, so a long queue never fails a check.
package final class CaseTurns {
  /// A waiting case occupies one of the checker's few slots, so slow cases past this number are postponed.
  private static let mostSlowCases = 8

  private let queues: PictureQueues
  private let owner: String
  private let loop: EventLoop
  private var timeLeft: Duration
  /// When the case's current turn ends; nil while it has none.
  private var turnEnd: Deadline?
  private var isWorkerAway = false

  private init(_ worker: PictureWorker, owner: String, on loop: EventLoop) {
    queues = worker.queues
    timeLeft = worker.settings.checkTime
    self.owner = owner
    self.loop = loop
  }

  /// Waits for the case's first turn, then runs `work`.
  package static func take<Value>(
    at worker: PictureWorker, for owner: String, on loop: EventLoop, _ work: (CaseTurns) async throws -> Value
  ) async throws -> Value {
    let turns = CaseTurns(worker, owner: owner, on: loop)
    defer { turns.endTurn() }
    try await turns.beginTurn()
    return try await work(turns)
  }

  /// Runs the job of one picture. One that outlasts a turn is stopped, and run again in the slow queue.
  package func run(_ job: (Deadline) async throws -> PictureResult) async throws -> PictureResult {
    guard !isWorkerAway else { return .failure(.unavailable) }
    guard timeLeft > .zero else { return .failure(.failed) }
    let look = if let quick = try await tryInTurn(job) { quick } else { try await runSlowly(job) }
    if case .failure(.unavailable) = look { isWorkerAway = true }
    return look
  }

  /// Nil if the picture outlasted its turn, and belongs in the slow queue.
  private func tryInTurn(_ job: (Deadline) async throws -> PictureResult) async throws -> PictureResult? {
    guard !queues.isSlow(owner) else { return nil }
    if turnEnd?.hasPassed != false { try await beginTurn() }
    let start = Deadline.now
    let deadline = start + min(timeLeft, PictureQueues.turnTime)
    let look = try await job(deadline)
    if deadline.hasPassed, !look.wasJudged, timeLeft > PictureQueues.turnTime {
      queues.markSlow(owner)
      return nil
    }
    timeLeft -= .now - start
    return look
  }

  private func runSlowly(_ job: (Deadline) async throws -> PictureResult) async throws -> PictureResult {
    endTurn()
    let count = queues.slowCases.add(1, ordering: .relaxed).newValue
    defer { queues.slowCases.subtract(1, ordering: .relaxed) }
    guard count <= Self.mostSlowCases else { return .failure(.unavailable) }
    return try await queues.slow.pass(for: owner, on: loop, until: .never) {
      let start = Deadline.now
      defer { timeLeft -= .now - start }
      return try await job(start + timeLeft)
    }
  }

  /// A case whose turn is over goes to the back of the queue.
  private func beginTurn() async throws {
    endTurn()
    try await queues.cases.enter(for: owner, on: loop, until: .never)
    turnEnd = .after(PictureQueues.turnTime)
  }

  private func endTurn() {
    if turnEnd.take() != nil { queues.cases.leave(for: owner) }
  }
}
