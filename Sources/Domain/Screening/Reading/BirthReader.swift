import Basics
import Tables

/// A date of birth as it would be read with the day first and with the month first.
struct WrittenBirth: Equatable {
  var dayFirst: ClosedRange<CalendarDate>?
  var monthFirst: ClosedRange<CalendarDate>?

  /// If the order is unknown, both readings are kept: choosing the wrong one could clear a listed person.
  func readings(_ order: ListOptions.DateOrder?) -> [ClosedRange<CalendarDate>] {
    guard let dayFirst, let monthFirst, dayFirst != monthFirst else { return [dayFirst ?? monthFirst!] }
    return order == nil ? [dayFirst, monthFirst] : [order == .dayFirst ? dayFirst : monthFirst]
  }
}

/// Reads the dates in a cell, which may also name a place.
struct BirthReader {
  private(set) var births: [WrittenBirth] = []
  /// The cell says more than its dates.
  private(set) var hasWords = false
  private var rest: ArraySlice<DateToken>
  private let thisYear: Int

  private static let earliestYear = 1850
  private static let impossible = EntryFault.impossibleBirth(earliestYear: earliestYear)

  init(_ text: String, thisYear: Int) throws(EntryFault) {
    guard text.utf8.count <= 1000 else { throw .unreadableBirth }
    rest = DateToken.tokens(of: text)[...]
    self.thisYear = thisYear
    // A spreadsheet's count of days, perhaps with a time after the decimal sign.
    if case .number(let serial, 5)? = rest.first, rest.count <= 2, !rest.contains(.word),
      text.utf8.first != 0x2D
    {
      guard let date = CalendarDate(serial: serial), let day = span(date.year, date.month, date.day) else {
        throw Self.impossible
      }
      births = [WrittenBirth(dayFirst: day, monthFirst: day)]
      return
    }
    hasWords = rest.contains(.word) || rest.contains(.open)
    guard !rest.contains(.open) else { return }
    let isApproximate = rest.contains(.about)
    try readAll()
    if isApproximate { births = births.map { Self.same($0.readings(nil)[0].widened) } }
  }

  private mutating func readAll() throws(EntryFault) {
    var previous: DateToken?
    var isBetween = false
    var isInPlace = false
    var hasStrayNumber = false
    while let token = rest.first {
      // After a date and a word, numbers belong to the place ("Cité 7 Novembre 1987"), unless they make a whole date.
      if let birth = try next(onlyWhole: isInPlace) {
        // A misspelt month would leave only the year.
        if hasStrayNumber, births.isEmpty, let span = birth.dayFirst, span.lowerBound != span.upperBound {
          throw .unreadableBirth
        }
        if let last = births.last, previous == .to || (previous == .and && isBetween) {
          let ends = last.readings(nil) + birth.readings(nil)
          births[births.count - 1] = Self.same(ends.map(\.lowerBound).min()!...ends.map(\.upperBound).max()!)
        } else {
          births.append(birth)
        }
        previous = nil
        isInPlace = false
        continue
      }
      switch token {
      case .number(let value, _) where value > 0:
        // The year after "avril 16" or "5 12" must not pass for the whole date, nor "1970-75" for 1970.
        guard isInPlace || (births.isEmpty && previous == .word) || rest.dropFirst().first == .word else {
          throw .unreadableBirth
        }
        hasStrayNumber = true
      case .word: isInPlace = !births.isEmpty
      case .or: isInPlace = false
      case .between: isBetween = true
      default: break
      }
      previous = isInPlace ? .word : token
      rest = rest.dropFirst()
    }
    if births.isEmpty, hasStrayNumber { throw .unreadableBirth }
  }

  /// Takes a date off the front, if one is there.
  private mutating func next(onlyWhole: Bool) throws(EntryFault) -> WrittenBirth? {
    guard rest.first != .to else { return nil }
    let places = Array(rest.indices.lazy.filter { [rest] in rest[$0] != .to }.prefix(3))
    func token(_ position: Int) -> DateToken? { position < places.count ? rest[places[position]] : nil }
    var count = 3
    var swaps = false
    var year = 0
    var month = 0
    var day = 0
    switch (token(0), token(1), token(2)) {
    case (.number(let y, 4), .number(let m, 1...2), .number(let d, 1...2)):
      year = y
      month = m
      day = d
    case (.number(let d, 1...2), .number(let m, 1...2), .number(let y, let digits))
    where digits == 4 || digits == 2:
      year = whole(y, digits)
      month = m
      day = d
      swaps = true
    case _ where onlyWhole: return nil
    case (.number(let y, 4), .month(let m), .number(let d, 1...2)):
      year = y
      month = m
      day = d
    case (.number(let d, 1...2), .month(let m), .number(let y, let digits)),
      (.month(let m), .number(let d, 1...2), .number(let y, let digits)):
      year = whole(y, digits)
      month = m
      day = d
    case (.month(let m), .number(let y, let digits), _) where digits == 4 || y > 31:
      year = whole(y, digits)
      month = m
      count = 2
    case (.number(let m, 1...2), .number(let y, 4), _), (.number(let y, 4), .number(let m, 1...2), _),
      (.number(let y, 4), .month(let m), _):
      year = y
      month = m
      count = 2
    case (.number(let y, 4), _, _) where y > 0:
      year = y
      count = 1
    case (.number(let all, 7...8), _, _):
      year = all / 10_000
      month = all / 100 % 100
      day = all % 100
      count = 1
      if span(year, month, day) == nil {
        year = all % 10_000
        month = all / 10_000 % 100
        day = all / 1_000_000
        swaps = true
      }
    default: return nil
    }
    rest = rest[(places[count - 1] + 1)...]
    // What a database writes for "unknown".
    guard year > 0 || month > 0 || day > 0 else { return nil }
    let birth = WrittenBirth(
      dayFirst: span(year, month, day),
      monthFirst: swaps && day > 0 && month > 0 ? span(year, day, month) : span(year, month, day))
    guard birth != WrittenBirth() else { throw Self.impossible }
    return birth
  }

  /// A two-digit year is the latest past year that ends in those digits.
  private func whole(_ year: Int, _ digits: Int) -> Int {
    digits == 2 ? thisYear - 1 - (thisYear - 1 - year) % 100 : year
  }

  /// A month or a day of 0 is unknown.
  private func span(_ year: Int, _ month: Int, _ day: Int) -> ClosedRange<CalendarDate>? {
    guard year >= Self.earliestYear, year <= thisYear else { return nil }
    guard month > 0 else { return .years(year, year) }
    guard let first = CalendarDate(year: year, month: month, day: max(1, day)) else { return nil }
    return
      first...(day > 0
      ? first : (28...31).compactMap { CalendarDate(year: year, month: month, day: $0) }.last!)
  }

  private static func same(_ span: ClosedRange<CalendarDate>) -> WrittenBirth {
    WrittenBirth(dayFirst: span, monthFirst: span)
  }
}

extension ClosedRange<CalendarDate> {
  fileprivate static func years(_ first: Int, _ last: Int) -> Self {
    CalendarDate(year: first, month: 1, day: 1)!...CalendarDate(year: last, month: 12, day: 31)!
  }

  /// What "about" is taken to mean.
  fileprivate var widened: Self { .years(lowerBound.year - 2, upperBound.year + 2) }
}
