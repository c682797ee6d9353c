import Basics
import Documents

/// Brings Cyrillic, Greek and rare Latin letters to those that the matcher reads.
package enum LatinName {
  /// The name as it is, then under each transliteration, then as it looks to a reader of Latin letters.
  package static func spellings(given: String, family: String) -> [(given: String, family: String)] {
    var names = [(given: given, family: family)]
    guard !Names.hasOnlyKnownLetters(given + " " + family) else { return names }
    for convention in 0...byLook {
      let name = (given: spelling(of: given, convention), family: spelling(of: family, convention))
      if !names.contains(where: { $0 == name }) { names.append(name) }
    }
    return names
  }

  package static func isReadable(_ text: String) -> Bool { Names.hasOnlyKnownLetters(spelling(of: text, 0)) }

  /// No name is spelled so, and it is how one is hidden from a program.
  package static func mixesScripts(_ text: String) -> Bool {
    words(of: text).contains { word in
      Set(word.withoutMarksOrCase.unicodeScalars.compactMap(Script.init)).count > 1
    }
  }

  private enum Script {
    case latin, greek, cyrillic, arabic

    init?(_ letter: Unicode.Scalar) {
      guard letter.properties.isAlphabetic else { return nil }
      switch letter.value {
      case 0..<0x2B0: self = .latin
      case 0x370..<0x400: self = .greek
      case 0x400..<0x530: self = .cyrillic
      case 0x600..<0x780: self = .arabic
      default: return nil
      }
    }
  }

  /// Comes after the three conventions of `Transliteration`.
  private static let byLook = 3

  private static func spelling(of text: String, _ convention: Int) -> String {
    words(of: text).map { word -> String in
      if Names.hasOnlyKnownLetters(word) { return word }
      let seen = convention == byLook ? replacing(lookAlikes, in: word) : word
      if Names.hasOnlyKnownLetters(seen) { return seen }
      let all = Transliteration.spellings(of: withoutGreek(word))
      return all.isEmpty ? word : all[min(convention, all.count - 1)].joined(separator: " ")
    }.joined(separator: " ")
  }

  /// An invisible character does not end a word.
  private static func words(of text: String) -> [String] {
    let visible = text.unicodeScalars.filter { $0.properties.generalCategory != .format }
    return String(String.UnicodeScalarView(visible)).split { !$0.isLetter && !"'’".contains($0) }
      .map { String($0) }
  }

  /// The case is kept, since `Н` looks like an H and `н` does not.
  private static func replacing(_ table: [Character: String], in word: String) -> String {
    word.map { table[$0] ?? String($0).withoutMarksOrCase.first.flatMap { table[$0] } ?? String($0) }.joined()
  }

  /// An upsilon makes one sound with the vowel before it.
  private static func withoutGreek(_ word: String) -> String {
    var latin = ""
    for letter in word {
      let bare = String(letter).withoutMarksOrCase
      if bare == "υ", let last = latin.last, "aeo".contains(last) {
        latin += last == "o" ? "u" : "v"
      } else {
        latin += bare.first.flatMap { greek[$0] } ?? String(letter)
      }
    }
    return latin
  }

  private static let greek = table(
    "α=a β=v γ=g δ=d ε=e ζ=z η=i θ=th ι=i κ=k λ=l μ=m ν=n ξ=x ο=o π=p ρ=r σ=s ς=s τ=t υ=y φ=f χ=ch ψ=ps ω=o")

  /// Cyrillic letters, then Greek ones.
  private static let lookAlikes = table(
    """
    а=a В=B с=c ԁ=d е=e һ=h Н=H і=i ӏ=l ј=j к=k м=m о=o р=p ԛ=q ѕ=s т=t ѵ=v ԝ=w х=x у=y ү=y
    α=a β=b ε=e Ζ=Z Η=H η=n ι=i κ=k Μ=M Ν=N ν=v ο=o ρ=p τ=t Υ=Y υ=u χ=x
    """)

  private static func table(_ pairs: String) -> [Character: String] {
    Dictionary(
      uniqueKeysWithValues: pairs.split(whereSeparator: \.isWhitespace).map {
        ($0[$0.startIndex], String($0.dropFirst(2)))
      })
  }
}
