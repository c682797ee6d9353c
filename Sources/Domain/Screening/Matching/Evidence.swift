import Basics

/// What a list's dates say of the customer's birth date, from the most telling to the least.
package enum BirthEvidence: String, Sendable {
  case same
  /// The day and the month have changed places.
  case swapped
  /// In the year or the span that the list gives.
  case within
  /// Up to two years off, or wrong in the year alone by a digit or by two swapped.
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
    let (start, isOneDay) = (span.lowerBound, span.lowerBound == span.upperBound)
    let (ours, theirs) = (birth.year % 100, start.year % 100)
    let isYearMistyped =
      ours / 10 == theirs / 10 || ours % 10 == theirs % 10 || ours == theirs % 10 * 10 + theirs / 10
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

/// What a list's document numbers say of the customer's.
package enum DocumentEvidence: String, Sendable {
  case same
  /// The list shows at least three characters of a number, and they agree.
  case masked
  case unknown
  /// The list gives a CIN, and the customer's is another. A passport is renewed, so it never says this.
  case different

  /// A shorter number is shared by too many documents of the world to name anyone.
  static let shortestNumber = 6

  init(_ number: String, isCIN: Bool, listed: [String]) {
    let (ours, mask) = (number.utf8, UInt8(ascii: "*"))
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
        let (start, end) = (theirs.prefix { $0 != mask }, theirs.reversed().prefix { $0 != mask })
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
