import Basics

/// A piece of a cell that holds dates of birth.
enum DateToken: Equatable {
  /// `XX`, `??`, `dd` and `mm` are a number too: 0.
  case number(Int, digits: Int)
  case month(Int)
  /// A dash, or a word such as "à", which can join the two ends of a span.
  case to
  case between, and, or, about
  /// "Before" or "after": an open-ended date, which is too vague to count as evidence.
  case open
  case word

  static func tokens(of text: String) -> [DateToken] {
    var tokens: [DateToken] = []
    var rest = Letters(ListText.folded(text).unicodeScalars)[...]
    while let first = rest.first {
      if isDigit(first) {
        let digits = rest.prefix(while: isDigit)
        rest = rest[digits.endIndex...]
        // A time of day, up to the next space.
        if rest.first == ":", digits.count <= 2, rest.dropFirst().first.map(isDigit) == true {
          rest = rest.drop { $0 != " " }
        } else {
          let value = digits.prefix(9).reduce(0) { 10 * $0 + Int($1.value - 0x30) }
          tokens.append(.number(value, digits: digits.count))
        }
      } else if ListText.isLetter(first) || first == "?" {
        let letters = first == "?" ? rest.prefix { $0 == "?" } : rest.prefix(while: ListText.isLetter)
        rest = rest[letters.endIndex...]
        let word = String(String.UnicodeScalarView(letters))
        if let month = secondMonth(word, after: tokens.last) {
          tokens[tokens.count - 1] = .month(month)
        } else if !fillers.contains(word) {
          tokens.append(vocabulary[word] ?? .word)
        }
      } else {
        rest.removeFirst()
        if "-–—".unicodeScalars.contains(first) { tokens.append(.to) }
        if first == "~" { tokens.append(.about) }
      }
    }
    return tokens
  }

  private static func isDigit(_ scalar: Unicode.Scalar) -> Bool { ("0"..."9").contains(scalar) }

  /// The Levant has a first and a second Tishrin, and likewise Kanun.
  private static func secondMonth(_ word: String, after last: DateToken?) -> Int? {
    guard word == "الثاني" else { return nil }
    return last == .month(10) ? 11 : last == .month(12) ? 1 : nil
  }

  private static let fillers = Set(
    ListText.words(
      of: "er st nd rd th t z am pm of de du le en in on ne nee e born الاول في سنه عام مواليد م"))

  private static let vocabulary: [String: DateToken] = {
    let months = [
      "janvier janv jan january جانفي يناير", "fevrier fevr fev feb february فيفري فبراير شباط",
      "mars mar march مارس اذار",
      "avril avr apr april افريل ابريل نيسان", "mai may ماي مايو ايار",
      "juin jun june جوان يونيو يونيه حزيران",
      "juillet juil jul july جويليه يوليو يوليه يوليوز تموز", "aout aou aug august اوت اغسطس غشت اب",
      "septembre sept sep september سبتمبر شتنبر ايلول", "octobre oct october اكتوبر تشرين",
      "novembre nov november نوفمبر نونبر", "decembre dec december ديسمبر دجنبر كانون",
    ]
    let others: [(String, DateToken)] = [
      ("a au to الي", .to), ("entre between بين", .between), ("et and و", .and), ("ou or او", .or),
      ("vers environ env circa ca c approx approximately about around حوالي تقريبا نحو", .about),
      ("avant apres before after قبل بعد", .open), ("xx ?? dd mm", .number(0, digits: 2)),
    ]
    let groups = months.enumerated().map { ($1, DateToken.month($0 + 1)) } + others
    return groups.reduce(into: [:]) { all, group in
      for word in group.0.split(separator: " ") { all[String(word)] = group.1 }
    }
  }()
}
