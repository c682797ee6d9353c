import Basics

/// `YYMMDD`, with fillers for the parts that the issuer does not know.
package struct MRZDate: Sendable, Equatable {
  package let text: String

  /// Whether the parts that are known are those of this day.
  package func allows(_ date: CalendarDate) -> Bool {
    let digits = [date.year % 100, date.month, date.day].map { $0.padded(to: 2) }.joined()
    return zip(text.utf8, digits.utf8).allSatisfy { $0 == $1 || $0 == .filler }
  }

  package func asBirth(seenOn day: CalendarDate) -> CalendarDate? { date(latestYear: day.year) }

  /// The date read as an expiry. No document lasts fifty years, so a later year belongs to the last century.
  package func asExpiry(seenOn day: CalendarDate) -> CalendarDate? { date(latestYear: day.year + 50) }

  private func date(latestYear: Int) -> CalendarDate? {
    guard let short = Int(digits: text.prefix(2)) else { return nil }
    let year = latestYear - (latestYear - short) % 100
    return CalendarDate("\(year)-\(text.dropFirst(2).prefix(2))-\(text.suffix(2))")
  }
}
