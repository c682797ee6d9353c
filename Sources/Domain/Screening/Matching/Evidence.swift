import Basics

/// How the listed dates compare with the customer's birth date, from the strongest evidence to the weakest.
package enum BirthEvidence: String, Sendable {
  case same
  /// The day and the month have changed places.
  case swapped
  /// In the year or the span that the list gives.
  case within
  /// Up to two years off, or wrong in the year alone by a digit worth ten years at most, or by two swapped.
  case near
  case unknown, different

  init(_ birth: CalendarDate, listed: [ClosedRange<CalendarDate>]) {
    self = listed.isEmpty ? .unknown : .different
    for span in listed {
      let evidence = Self(birth, span: span)
      if evidence.points > points { self = evidence }
    }
  }

  private init(_ birth: CalendarDate, span: ClosedRange<CalendarDate>) {
    let start = span.lowerBound
    let isOneDay = span.lowerBound == span.upperBound
    let ours = birth.year % 100
    let theirs = start.year % 100
    let isYearMistyped =
      birth.year / 10 == start.year / 10 || abs(birth.year - start.year) == 10
      || (birth.year / 100 == start.year / 100 && ours == theirs % 10 * 10 + theirs / 10)
    self =
      if span.contains(birth) {
        !isOneDay ? (span.upperBound.year - start.year < 3 ? .within : .near) : .same
      } else if isOneDay, (start.year, start.month, start.day) == (birth.year, birth.day, birth.month) {
        .swapped
      } else if (start.year - 2...span.upperBound.year + 2).contains(birth.year) {
        .near
      } else if isOneDay, (start.month, start.day) == (birth.month, birth.day), isYearMistyped {
        .near
      } else { .different }
  }

  /// What it adds to a hit's score.
  var points: Int {
    switch self {
    case .same: 25
    case .swapped: 20
    case .within: 15
    case .near: 5
    case .unknown: 0
    case .different: -15
    }
  }
}

/// How the listed document numbers compare with the customer's.
package enum DocumentEvidence: String, Sendable {
  case same
  /// The list shows at least three characters of a number, and they agree.
  case masked
  case unknown
  /// The list gives a CIN (national identity card), and the customer's is another. Passport numbers change at
  /// renewal, so they never count as different.
  case different

  /// A shorter number is shared by too many documents of the world to name anyone.
  static let shortestNumber = 6

  init(_ number: String, isCIN: Bool, listed: [String]) {
    let ours = number.utf8
    let mask = UInt8(ascii: "*")
    self = .unknown
    for listedNumber in listed {
      let theirs = listedNumber.utf8
      if listedNumber == number, ours.count >= Self.shortestNumber {
        self = .same
        return
      }
      let shown = theirs.count { $0 != mask }
      // Whoever masks a number does not always count the stars, so both its ends are compared.
      func endsAgree() -> Bool {
        let start = theirs.prefix { $0 != mask }
        let end = theirs.reversed().prefix { $0 != mask }
        return shown == start.count + end.count && shown < ours.count && ours.starts(with: start)
          && ours.reversed().starts(with: end)
      }
      let agrees =
        theirs.count == ours.count ? zip(ours, theirs).allSatisfy { $0 == $1 || $1 == mask } : endsAgree()
      if agrees, shown >= 3, shown < theirs.count {
        self = .masked
      } else if !agrees, self == .unknown, isCIN, theirs.count == 8,
        theirs.allSatisfy({ $0.isDigit || $0 == mask })
      {
        self = .different
      }
    }
  }
}
