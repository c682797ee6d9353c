import Basics

/// One spelling of a line, as the label that starts it and the value that follows.
struct PrintedLine {
  /// The model answers one symbol for each word of a label.
  enum Label: Character {
    case familyName = "A"
    case givenName = "B"
    case date = "C"
    case birth = "c"
    case place = "D"
    case other = "E"
  }

  private static let months = [
    "جانفي", "فيفري", "مارس", "أفريل", "ماي", "جوان", "جويلية", "أوت", "سبتمبر", "أكتوبر", "نوفمبر", "ديسمبر",
  ]

  let labels: [Label]
  private let value: Substring

  init(_ symbols: String) {
    labels = symbols.compactMap(Label.init)
    let end = symbols.lastIndex { Label(rawValue: $0) != nil }
    value = end.map { symbols[$0...].dropFirst() } ?? symbols[...]
  }

  /// Nil if the value holds a digit, or is too short for a name.
  var name: String? {
    guard !value.contains(where: \.isNumber), let words = words?.split(separator: " ") else { return nil }
    let spelt = words.indices.map { index -> Substring in
      index > 0 && Self.isAbdallah(words[index - 1], words[index]) ? "الله" : words[index]
    }
    return spelt.joined(separator: " ")
  }

  /// Typefaces draw the second word of Abdallah as one shape, each in its own way. No other word that follows Abd
  /// is as short, with the same first and last letters.
  private static func isAbdallah(_ first: Substring, _ second: Substring) -> Bool {
    first == "عبد" && second.count <= 4 && second.hasPrefix("ا") && second.hasSuffix("ه")
  }

  var words: String? {
    let words = value.split(separator: " ").map {
      $0.allSatisfy(\.isNumber) ? String($0.reversed()) : String($0)
    }
    return words.joined().count < 2 ? nil : words.joined(separator: " ")
  }

  /// Eight digits, and nothing else.
  var number: String? {
    let digits = value.filter { $0 != " " }
    return digits.count == 8 && digits.allSatisfy(\.isNumber) ? String(digits.reversed()) : nil
  }

  /// From `09 جويلية 1981`. A day of one digit has lost the other.
  var date: String? {
    let unspaced = value.filter { $0 != " " }.drop { !$0.isNumber }
    let day = unspaced.prefix(while: \.isNumber)
    let month = unspaced.dropFirst(day.count).prefix { !$0.isNumber }
    let year = unspaced.dropFirst(day.count + month.count)
    guard day.count == 2, year.count == 4, let month = Self.month(nearest: String(month)),
      let day = Int(String(day.reversed())), let year = Int(String(year.reversed())),
      (1890...2100).contains(year)
    else { return nil }
    return CalendarDate(year: year, month: month, day: day)?.description
  }

  /// A month is one of twelve words, so a letter or two may be misread, as long as one month is nearest.
  private static func month(nearest word: String) -> Int? {
    let distances = months.map { $0.editDistance(to: word) }
    guard let least = distances.min(), let index = distances.firstIndex(of: least),
      least <= months[index].count / 3, distances.count(where: { $0 == least }) == 1
    else { return nil }
    return index + 1
  }
}
