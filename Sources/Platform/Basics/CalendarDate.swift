import Glibc

/// A day of the Gregorian calendar, written `YYYY-MM-DD`.
package struct CalendarDate: Sendable, Hashable, Comparable, CustomStringConvertible {
  package let year: Int
  package let month: Int
  package let day: Int

  init(_ fields: tm) {
    year = Int(fields.tm_year) + 1900
    month = Int(fields.tm_mon) + 1
    day = Int(fields.tm_mday)
  }

  package init(inUTC time: Timestamp) { self.init(time.fieldsInUTC) }

  /// Nil for another spelling, and for a day that does not exist.
  package init?(_ text: String) {
    guard case let bytes = text.bytes, bytes.count == 10, bytes[4] == .init(ascii: "-"), bytes[7] == bytes[4],
      let year = bytes[..<4].decimalValue, let month = bytes[5..<7].decimalValue,
      let day = bytes[8...].decimalValue
    else { return nil }
    self.init(year: year, month: month, day: day)
  }

  /// Nil for a day that does not exist.
  package init?(year: Int, month: Int, day: Int) {
    guard (0...9999).contains(year), (1...12).contains(month), (1...31).contains(day) else { return nil }
    self.year = year
    self.month = month
    self.day = day
    guard day <= 28 || CalendarDate(inUTC: startInUTC) == self else { return nil }
  }

  var fields: tm {
    var fields = tm()
    fields.tm_year = Int32(year - 1900)
    fields.tm_mon = Int32(month - 1)
    fields.tm_mday = Int32(day)
    return fields
  }

  package var startInUTC: Timestamp {
    var fields = fields
    return Timestamp(seconds: timegm(&fields))
  }

  /// Whole years from this day to a later one: an age.
  package func years(until other: CalendarDate) -> Int {
    other.year - year - ((other.month, other.day) < (month, day) ? 1 : 0)
  }

  package static func < (left: Self, right: Self) -> Bool {
    (left.year, left.month, left.day) < (right.year, right.month, right.day)
  }

  package var description: String { "\(year.padded(to: 4))-\(month.padded(to: 2))-\(day.padded(to: 2))" }
}
