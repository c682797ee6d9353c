import Basics

/// A whole name, cut into words.
struct Name {
  /// A word as it is spelt, with its particles. The index works out the pronunciation once for each distinct
  /// one.
  struct Part: Hashable {
    var lineage = Letters()
    var article = Letters()
    var letters: Letters
    var isTitle = false
    /// Known only for a customer.
    var isFamily = false

    var word: Word { Word(Particle.regular(letters), article: article, lineage: lineage) }

    var text: String { utf8.text }

    /// Far quicker than a `String` to make and to hash.
    var utf8: Bytes {
      var bytes = Bytes()
      bytes.reserveCapacity(24)
      func append(_ piece: Letters) {
        if !bytes.isEmpty, !piece.isEmpty { bytes.append(.init(ascii: " ")) }
        for letter in piece { UTF8.encode(letter) { bytes.append($0) } }
      }
      append(lineage)
      append(article)
      append(letters)
      return bytes
    }
  }

  /// A longer name keeps its first and last words, which are the ones that say who is meant.
  static let wordLimit = 10
  private static let letterLimit = 400

  let parts: [Part]
  /// Whether words were left out for `wordLimit`.
  let isCut: Bool

  private init(_ parts: some Collection<Part>) {
    let half = Self.wordLimit / 2
    isCut = parts.count > Self.wordLimit
    self.parts = isCut ? Array(parts.prefix(half)) + parts.suffix(half) : Array(parts)
  }

  /// The name, or for a married woman each name that she may go by. Empty if the text has no letter.
  static func forms(of text: String, family: String = "") -> [Name] {
    var (parts, marriage) = cut(text)
    let (familyParts, familyMarriage) = family.isEmpty ? ([], nil) : cut(family)
    marriage = familyMarriage.map { $0 + parts.count } ?? marriage
    for var part in familyParts {
      part.isFamily = true
      parts.append(part)
    }
    guard let marriage, marriage > 0, marriage < parts.count else {
      return parts.isEmpty ? [] : [Name(parts)]
    }
    let before = parts[..<marriage]
    let after = parts[marriage...]
    // With the family names first, the given name is at the far end.
    let apart =
      marriage == 1
      ? [Name(before + after.dropFirst()), Name(after)] : [Name(before), Name(before.dropLast() + after)]
    // Taken apart, "Fatma épouse Trabelsi" would be two lone words.
    return apart + [Name(parts)]
  }

  /// The forms of a listed name. One in another script is also given in Latin letters, which is how its holder would
  /// type it.
  static func listedForms(of text: String) -> [Name] {
    let isPlain = text.unicodeScalars.allSatisfy { $0.value < 0x370 || (0x600..<0x780).contains($0.value) }
    guard !isPlain else { return forms(of: text).flatMap(\.withEverydayForm) }
    return LatinName.spellings(given: text, family: "").flatMap { forms(of: $0.given) }
  }

  private var withEverydayForm: [Name] {
    guard parts.count > 1, let short = Particle.withoutDin(parts[0].letters) else { return [self] }
    var everyday = parts
    everyday[0].letters = short
    return [self, Name(everyday)]
  }

  /// A form asks for two names, so whoever has only one types it twice.
  static func customerForms(given: String, family: String) -> [Name] {
    var all = forms(of: given, family: family) + (Names.areSame(given, family) ? forms(of: family) : [])
    let apart = (given: splitAtCapitals(given), family: splitAtCapitals(family))
    if apart != (given, family) { all += forms(of: apart.given, family: apart.family) }
    // An added "Abdul" would hide the word that it is joined to. Two words without it would be another's name.
    let bare = (given: withoutPrefixes(given), family: withoutPrefixes(family))
    if bare != (given, family) {
      all += forms(of: bare.given, family: bare.family).filter { $0.parts.count > 2 }
    }
    return all + all.flatMap(\.splitsOfALongWord)
  }

  /// Each way to cut a name of one long word in two. A word pairs with two listed ones at most, and this one may be
  /// three run together.
  private var splitsOfALongWord: [Name] {
    guard parts.count == 1, case let letters = parts[0].letters, (12...40).contains(letters.count) else {
      return []
    }
    return (3...letters.count - 3).map {
      Name([Part(letters: Letters(letters[..<$0])), Part(letters: Letters(letters[$0...]))])
    }
  }

  /// "WahmiZarbouti" as two words.
  private static func splitAtCapitals(_ text: String) -> String {
    var apart = ""
    for letter in text.prefix(letterLimit) {
      if letter.isUppercase, apart.last?.isLowercase == true { apart.append(" ") }
      apart.append(letter)
    }
    return apart
  }

  /// The first word stays, since it says who is meant.
  private static func withoutPrefixes(_ text: String) -> String {
    text.split(separator: " ", omittingEmptySubsequences: false).enumerated()
      .filter { $0 == 0 || Particle(Spelling.comparable(String($1))) != .prefix }.map(\.element).joined(
        separator: " ")
  }

  /// The words, and how many come before "épouse" or the like.
  private static func cut(_ text: String) -> (parts: [Part], marriage: Int?) {
    var parts: [Part] = []
    var marriage: Int?
    var next = Part(letters: [])
    let tokens = tokens(of: text)
    parts.reserveCapacity(tokens.count)
    for (position, token) in tokens.enumerated() {
      let isLast = position == tokens.count - 1
      let particle = Particle(token)
      switch particle {
      case .courtesy where tokens.count > 1: continue
      case .marriage where !isLast: marriage = marriage ?? parts.count
      case .lineage where !isLast && next.letters.isEmpty && next.lineage.isEmpty: next.lineage = token
      case .article where !isLast && next.letters.isEmpty && next.article.isEmpty: next.article = token
      case .article where !isLast && !next.letters.isEmpty, .prefix where !isLast: next.letters += token
      case .suffix where !parts.isEmpty && next.letters.isEmpty && next.lineage.isEmpty:
        parts[parts.count - 1].letters += next.article + token
        next = Part(letters: [])
      default:
        next.isTitle = particle == .title && next.letters.isEmpty && !isLast
        next.letters += token
        parts.append(next)
        next = Part(letters: [])
      }
    }
    return (parts, marriage)
  }

  /// Runs of letters. Letters spaced out one by one make a word, and a lone initial is dropped.
  private static func tokens(of text: String) -> [Letters] {
    var written = Letters()
    written.reserveCapacity(min(text.utf8.count, letterLimit))
    for letter in text.unicodeScalars {
      guard written.count < letterLimit else { break }
      written.append(letter)
    }
    var letters = Spelling.comparable(letters: Spelling.withOpenEndings(written))
    letters.removeAll { $0 == "'" || $0 == "`" || ("0"..."9").contains($0) }
    let runs = letters.split { $0.isASCII ? !("a"..."z").contains($0) : !ListText.isLetter($0) }
    var tokens: [Letters] = []
    tokens.reserveCapacity(runs.count)
    var wasSingle = false
    for run in runs {
      if run.count == 1, wasSingle { tokens[tokens.count - 1] += run } else { tokens.append(Letters(run)) }
      wasSingle = run.count == 1
    }
    for position in tokens.indices where tokens[position] == ["b"] { tokens[position] = ["b", "e", "n"] }
    tokens.removeAll { $0.count == 1 && $0[0].isASCII }
    return tokens
  }
}
