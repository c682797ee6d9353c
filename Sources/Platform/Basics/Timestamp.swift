import Glibc

/// A moment on the wall clock, to the millisecond.
package struct Timestamp: Sendable, Hashable, Comparable, CustomStringConvertible {
  package let milliseconds: Int

  package init(milliseconds: Int) { self.milliseconds = milliseconds }
  package init(seconds: Int) { self.init(milliseconds: seconds * 1000) }

  package static var now: Timestamp {
    var time = timespec()
    clock_gettime(CLOCK_REALTIME, &time)
    return Timestamp(milliseconds: time.tv_sec * 1000 + time.tv_nsec / 1_000_000)
  }

  package var seconds: Int { milliseconds / 1000 }

  package static func < (left: Self, right: Self) -> Bool { left.milliseconds < right.milliseconds }
  package static func + (time: Self, span: Duration) -> Self {
    Timestamp(milliseconds: time.milliseconds + span.milliseconds)
  }
  package static func - (time: Self, span: Duration) -> Self { time + (.zero - span) }
  package static func - (left: Self, right: Self) -> Duration {
    .milliseconds(left.milliseconds - right.milliseconds)
  }

  /// The same day and time in another year; 29 February can become 1 March.
  package func adding(years: Int) -> Timestamp {
    var fields = fieldsInUTC
    fields.tm_year += Int32(years)
    return Timestamp(milliseconds: timegm(&fields) * 1000 + milliseconds % 1000)
  }

  /// Reads RFC 3339, with any offset and any number of decimals.
  package init?(_ text: String) {
    let bytes = text.bytes
    func number(at start: Int, below limit: Int) -> Int? {
      guard start + 2 <= bytes.count, let value = bytes[start..<start + 2].decimalValue else { return nil }
      return value < limit ? value : nil
    }
    guard bytes.count >= 20, let date = CalendarDate(bytes[..<10].text), "Tt ".utf8.contains(bytes[10]),
      bytes[13] == .init(ascii: ":"), bytes[16] == .init(ascii: ":"), let hour = number(at: 11, below: 24),
      let minute = number(at: 14, below: 60), let second = number(at: 17, below: 61)
    else { return nil }
    let decimals = bytes[19] == .init(ascii: ".") ? bytes[20...].prefix(while: \.isDigit) : bytes[19..<19]
    let zone = bytes[decimals.endIndex...]
    guard bytes[19] != .init(ascii: ".") || !decimals.isEmpty else { return nil }
    var offset = 0
    if zone.count == 6, "+-".utf8.contains(zone.first!), zone.dropFirst(3).first == .init(ascii: ":"),
      let hours = number(at: zone.startIndex + 1, below: 24),
      let minutes = number(at: zone.startIndex + 4, below: 60)
    {
      offset = (hours * 60 + minutes) * (zone.first == .init(ascii: "-") ? -60 : 60)
    } else if zone.text != "Z" && zone.text != "z" {
      return nil
    }
    let fraction = Int((decimals + "000".utf8).prefix(3).text)!
    let seconds = date.startInUTC.seconds + hour * 3600 + minute * 60 + second - offset
    self.init(milliseconds: seconds * 1000 + fraction)
  }

  var fieldsInUTC: tm {
    var time = seconds
    var fields = tm()
    gmtime_r(&time, &fields)
    return fields
  }

  /// RFC 3339 in UTC with three decimals, so that text order is time order.
  package var description: String {
    let fields = fieldsInUTC
    var text = "0000-00-00T00:00:00.000Z".bytes
    func put(_ number: some BinaryInteger, at positions: Range<Int>) {
      var rest = number.magnitude
      for position in positions.reversed() {
        text[position] = 0x30 + UInt8(rest % 10)
        rest /= 10
      }
    }
    put(fields.tm_year + 1900, at: 0..<4)
    put(fields.tm_mon + 1, at: 5..<7)
    put(fields.tm_mday, at: 8..<10)
    put(fields.tm_hour, at: 11..<13)
    put(fields.tm_min, at: 14..<16)
    put(fields.tm_sec, at: 17..<19)
    put(milliseconds % 1000, at: 20..<23)
    return text.text
  }

  package var httpDate: String {
    let fields = fieldsInUTC
    let weekday = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"][Int(fields.tm_wday)]
    let months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
    let date = CalendarDate(fields)
    return
      "\(weekday), \(date.day.padded(to: 2)) \(months[date.month - 1]) \(date.year) \(fields.timeOfDay) GMT"
  }
}

extension tm {
  var timeOfDay: String {
    "\(Int(tm_hour).padded(to: 2)):\(Int(tm_min).padded(to: 2)):\(Int(tm_sec).padded(to: 2))"
  }
}

extension Duration {
  package static func minutes(_ count: Int) -> Duration { .seconds(count * 60) }
  package static func days(_ count: Int) -> Duration { .seconds(count * 86_400) }

  package var milliseconds: Int {
    let (seconds, attoseconds) = components
    return Int(seconds * 1000 + attoseconds / 1_000_000_000_000_000)
  }

  package var seconds: Int { Int(components.seconds) }
}
