import Glibc
import Synchronization

/// A zone of the system's time zone database, such as `Africa/Tunis`.
package struct TimeZone: Sendable, CustomStringConvertible {
  package let description: String
  private let file: String

  /// libc holds one zone for the whole process. This is the file that it was last given.
  private static let loaded = Mutex("")

  /// Nil unless the database has this zone: libc would take an unknown name for UTC without a word.
  package init?(_ name: String) {
    let folder = getenv("TZDIR").map { String(cString: $0) } ?? "/usr/share/zoneinfo"
    description = name
    file = "\(folder)/\(name)"
    guard name.utf8.allSatisfy({ $0.isLetter || $0.isDigit || "/_+-".utf8.contains($0) }),
      let stream = fopen(file, "rbe")
    else { return nil }
    defer { fclose(stream) }
    guard "TZif".utf8.allSatisfy({ fgetc(stream) == $0 }) else { return nil }
  }

  /// The local date and time in this zone, the time as `HH:MM:SS`.
  package func wallClock(at time: Timestamp) -> (date: CalendarDate, time: String) {
    var seconds = time.seconds
    var fields = tm()
    Self.loaded.withLock { loaded in
      if loaded != file {
        setenv("TZ", ":\(file)", 1)
        tzset()
        loaded = file
      }
      localtime_r(&seconds, &fields)
    }
    return (CalendarDate(fields), fields.timeOfDay)
  }

  /// The first and the last millisecond of these days.
  package func span(of days: ClosedRange<CalendarDate>) -> (start: Timestamp, end: Timestamp) {
    let start = firstSecond(near: days.lowerBound) { $0 >= days.lowerBound }
    return (start, firstSecond(near: days.upperBound) { $0 > days.upperBound } - .milliseconds(1))
  }

  /// A search, since `mktime` has no sure answer where a change of clocks skips or repeats midnight.
  private func firstSecond(near day: CalendarDate, where isReached: (CalendarDate) -> Bool) -> Timestamp {
    var low = (day.startInUTC - .days(2)).seconds
    var high = (day.startInUTC + .days(3)).seconds
    while low < high {
      let middle = low + (high - low) / 2
      if isReached(wallClock(at: Timestamp(seconds: middle)).date) { high = middle } else { low = middle + 1 }
    }
    return Timestamp(seconds: low)
  }
}
