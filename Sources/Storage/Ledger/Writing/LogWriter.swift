import Basics
import EventLoop
import Keys
import Synchronization

/// The one writer of a process. It signs each batch from the last head that it verified, so no acknowledged entry
/// is ever unsigned. `WriterState` makes every decision; this only carries out its actions.
final class LogWriter<Database: LogDatabase>: Sendable {
  struct Outcome: Sendable {
    /// For a job that is not a write, there is only the head to give.
    var write = WriteOutcome.conflict
    let head: LogHead
  }

  /// A round, and the batch that it committed once it has.
  private struct Run {
    var round: Round
    var committed: [Committed] = []
    var hasTakenLatecomers = false
  }

  let state = Mutex(WriterState())
  private let database: Database
  private let keys: Keyring
  private let didCommit: @Sendable (Batch) -> Void

  init(database: Database, keys: Keyring, didCommit: @escaping @Sendable (Batch) -> Void) {
    self.database = database
    self.keys = keys
    self.didCommit = didCommit
  }

  /// Gives one outcome for each job, then for each write that it took from `latecomers`. Only one call may be under
  /// way at a time.
  func perform(_ jobs: [WriterJob], latecomers: () -> [WriterJob] = { [] }) async throws -> [Outcome] {
    var run = Run(round: Round(jobs))
    state.withLock { $0.begin(&run.round, at: .now) }
    let start = run.round.isDue ? ContinuousClock.now : nil
    defer { if let start { LedgerMetrics.commitTime.observe((.now - start) / .seconds(1)) } }
    do {
      guard case .finish(let head) = try await drive(&run, on: database, latecomers) else {
        throw Unavailable("the database would not take a batch")
      }
      var outcomes = Array(repeating: Outcome(head: head), count: run.round.jobCount)
      for (position, committed) in zip(run.round.pending.map(\.position), run.committed) {
        outcomes[position].write = .committed(committed)
      }
      return outcomes
    } catch {
      state.withLock { $0.didFail(error, in: run.round) }
      throw error
    }
  }

  /// Carries out actions until one ends the round or the lock, and gives that one.
  @discardableResult
  private func drive(_ run: inout Run, on database: Database, _ latecomers: () -> [WriterJob]) async throws
    -> WriterState.Action
  {
    while true {
      let action = state.withLock { $0.nextAction(in: &run.round) }
      switch action {
      case .readHead(let archived, let known):
        let reading = try await database.readHead(extending: archived, after: known)
        try state.withLock { try $0.didRead(reading, extending: archived, in: run.round, at: .now) }
        // A turn costs the same whatever it holds, so what came while we waited for it need not wait for the next.
        // Only once, since each newcomer may be a conflict, which costs the others their turn.
        if case .locked = run.round.phase, !exchange(&run.hasTakenLatecomers, with: true) {
          run.round.add(latecomers())
        }
      case .commit(let head):
        try await commit(&run, after: head, on: database)
      case .lock:
        try await database.withHeadLocked { locked in
          state.withLock { $0.didLock(in: &run.round) }
          try await drive(&run, on: locked, latecomers)
        }
        run.round.didUnlock()
      case .unlock, .finish, .giveUp:
        return action
      }
    }
  }

  private func commit(_ run: inout Run, after head: LogHead, on database: Database) async throws {
    let writes = run.round.pending.map(\.write)
    let change = run.round.keyChange
    let sign = { @Sendable [keys] in try Batch(writes, changing: change, after: head, at: .now, keys: keys) }
    // The loop goes on serving reads while an HSM signs.
    let batch = head.signer.isRemote || change != nil ? try await offLoop(sign) : try sign()
    switch try await database.commit(batch) {
    case .committed(let transaction):
      run.committed = batch.committed(in: transaction).suffix(writes.count)
      state.withLock { $0.didCommit(batch, in: &run.round) }
      didCommit(batch)
    case .refused(let conflicts):
      state.withLock { $0.wasRefused(conflicts: conflicts, in: &run.round, at: .now) }
    }
  }
}
