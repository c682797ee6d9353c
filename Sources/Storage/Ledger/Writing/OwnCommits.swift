import Basics
import Synchronization

/// What this process has committed and the session index has not read yet, so a read sees it at once.
package final class OwnCommits: Sendable {
  private struct State {
    var lines: [Int: Bytes] = [:]
    var lastEntries: [String: Int] = [:]
  }

  private let state = Mutex(State())

  func add(_ batch: Batch) {
    let first = batch.head.size - batch.lines.count
    state.withLock { state in
      // Past this, the lines are read back from the database instead.
      if state.lines.count > 50_000 { state.lines = [:] }
      for (offset, line) in batch.lines.enumerated() {
        state.lines[first + offset] = line
        if let id = batch.rows[offset]?.id { state.lastEntries[id] = first + offset }
      }
    }
  }

  package func lastEntry(of id: String) -> Int? { state.withLock { $0.lastEntries[id] } }

  /// The lines that this process committed directly after the first `size` entries.
  package func lines(following size: Int) -> [Bytes] {
    state.withLock { state in
      var lines: [Bytes] = []
      while let line = state.lines[size + lines.count] { lines.append(line) }
      return lines
    }
  }

  package func forget(below size: Int) {
    state.withLock { state in
      state.lines = state.lines.filter { $0.key >= size }
      state.lastEntries = state.lastEntries.filter { $0.value >= size }
    }
  }
}
