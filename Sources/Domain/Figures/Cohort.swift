import Basics
import JSON

/// A day of the bank's calendar, counted from 1970.
package struct Day: Sendable, Hashable, Comparable, JSONValue {
  package let number: Int

  package init(number: Int) { self.number = number }
  package init(_ date: CalendarDate) { number = date.startInUTC.seconds / 86_400 }

  /// With no zone, in UTC.
  package init(of time: Timestamp, in zone: TimeZone?) {
    self.init(zone?.wallClock(at: time).date ?? CalendarDate(inUTC: time))
  }

  package static func < (left: Day, right: Day) -> Bool { left.number < right.number }
  package static func - (day: Day, days: Int) -> Day { Day(number: day.number - days) }

  package var json: JSON { CalendarDate(inUTC: Timestamp(seconds: number * 86_400)).description.json }
}

/// The platform, versions and product that a session ran with. What is not known is empty.
package struct Origin: Sendable, Hashable {
  package var product: String
  package var platform: String
  package var sdkVersion: String
  package var appVersion: String

  package init(product: String, platform: String = "", sdkVersion: String = "", appVersion: String = "") {
    self.product = product
    self.platform = platform
    self.sdkVersion = sdkVersion
    self.appVersion = appVersion
  }
}

/// The sessions of one day and origin, which are counted together.
package struct Cohort: Sendable, Hashable {
  package let day: Day
  package let origin: Origin

  package init(day: Day, origin: Origin) {
    self.day = day
    self.origin = origin
  }
}
