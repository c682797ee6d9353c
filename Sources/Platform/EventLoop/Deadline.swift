import Basics
import Glibc

/// A moment on the monotonic clock, which a change of the date does not move.
package struct Deadline: Sendable, Comparable {
  let milliseconds: Int

  package static let never = Deadline(milliseconds: .max / 2)

  package static var now: Deadline {
    var time = timespec()
    clock_gettime(CLOCK_MONOTONIC, &time)
    return Deadline(milliseconds: time.tv_sec * 1000 + time.tv_nsec / 1_000_000)
  }

  package static func after(_ span: Duration) -> Deadline { now + span }

  package var hasPassed: Bool { self <= .now }

  package static func < (left: Self, right: Self) -> Bool { left.milliseconds < right.milliseconds }
  package static func + (time: Self, span: Duration) -> Self {
    Deadline(milliseconds: time.milliseconds + span.milliseconds)
  }
  package static func - (left: Self, right: Self) -> Duration {
    .milliseconds(left.milliseconds - right.milliseconds)
  }
}

package struct TimedOut: Error, CustomStringConvertible {
  package let description = "timed out"

  package init() {}
}
