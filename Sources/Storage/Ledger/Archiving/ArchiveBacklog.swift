import Basics
import EventLoop
import Synchronization
import WORMCopy

/// The entries that are committed but not yet in the WORM copy. The writer passes its own lines here, so they
/// reach the folder as they were signed, whatever happens to the database meanwhile.
package final class ArchiveBacklog: Sendable {
  private struct State {
    /// Nil until the folder has been read.
    var archivedSize: Int?
    var committedSize = 0
    /// When archiving last made progress; nil while nothing waits.
    var waitingSince: Deadline?
    var pausedSince: Deadline?
    var batches: [(lines: [Bytes], head: LogHead)] = []
    var lineCount = 0

    func lag(at now: Deadline) -> Duration {
      waitingSince.map { max(.zero, (pausedSince ?? now) - $0) } ?? .zero
    }
  }

  private let state = Mutex(State())
  private let longestLag: Duration?

  /// With no `longestLag`, writes never wait for the folder.
  package init(longestLag: Duration?) { self.longestLag = longestLag }

  package func add(_ lines: [Bytes], endingAt head: LogHead) {
    guard !lines.isEmpty else { return }
    state.withLock { state in
      // Past this, the lines are read back from the database instead.
      if state.lineCount > 50_000 {
        state.batches = []
        state.lineCount = 0
      }
      state.batches.append((lines, head))
      state.lineCount += lines.count
    }
    notice(size: head.size)
  }

  package func notice(size: Int, at now: Deadline = .now) {
    state.withLock { state in
      let lag = state.lag(at: now)
      state.committedSize = size
      state.pausedSince = nil
      if size > state.archivedSize ?? 0 || state.waitingSince != nil {
        state.waitingSince = now + (.zero - lag)
      }
    }
  }

  /// Stops counting the lag until the next `notice`. While the database is away, the folder is not what is
  /// late.
  package func pause(at now: Deadline = .now) { state.withLock { $0.pausedSince = $0.pausedSince ?? now } }

  /// The lines that this process committed directly after the first `size` entries, and the head that they end
  /// at.
  package func lines(following size: Int) -> (lines: [Bytes], head: LogHead)? {
    state.withLock { state in
      var lines = [Bytes]()
      var head = LogHead?.none
      for batch in state.batches where batch.head.size - batch.lines.count == size + lines.count {
        lines += batch.lines
        head = batch.head
      }
      return head.map { (lines, $0) }
    }
  }

  package func didArchive(upTo size: Int) {
    state.withLock { state in
      guard state.archivedSize != size else { return }
      state.archivedSize = size
      state.waitingSince = size < state.committedSize ? .now : nil
      state.batches.removeAll { $0.head.size <= size }
      state.lineCount = state.batches.reduce(0) { $0 + $1.lines.count }
    }
  }

  package var lag: Duration { state.withLock { $0.lag(at: .now) } }

  func requireWithinLag(at now: Deadline = .now) throws {
    guard let longestLag else { return }
    let (archivedSize, lag) = state.withLock { ($0.archivedSize, $0.lag(at: now)) }
    guard archivedSize != nil else {
      throw ArchiveFault(
        "the sealed folder has not been read, so a rollback could not be noticed; nothing is written")
    }
    if lag >= longestLag {
      throw ArchiveFault("nothing could be sealed for \(longestLag.seconds) s, so nothing more is written")
    }
  }
}
