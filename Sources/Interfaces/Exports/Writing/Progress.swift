import Basics
import ExportFormat

/// Reports a long task's progress every two seconds, and every task's end.
struct Progress {
  private let verb: String
  private let total: Int
  private let tell: (String) -> Void
  private var done = 0
  private var lastTold = ContinuousClock.now

  init(_ verb: String, total: Int, tell: @escaping (String) -> Void) {
    self.verb = verb
    self.total = total
    self.tell = tell
  }

  mutating func advance() {
    done += 1
    guard done == total || (done.isMultiple(of: 1024) && lastTold.duration(to: .now) > .seconds(2)) else {
      return
    }
    lastTold = .now
    tell("\(verb) \(done) of \(total) entries (\(done * 100 / total)%)")
  }
}
