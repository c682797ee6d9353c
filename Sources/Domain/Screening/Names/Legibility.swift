/// Checks that a name can be screened at all. Having no hit proves nothing about a name that the matcher
/// cannot read.
extension Names {
  /// Whether every letter is a Latin or an Arabic one whose sound is known.
  package static func hasOnlyKnownLetters(_ text: String) -> Bool {
    Spelling.comparable(text).allSatisfy {
      $0.isASCII || !$0.properties.isAlphabetic || Spelling.isArabic([$0])
    }
  }

  /// Whether the name has so many words that some are never compared.
  package static func isTooLong(given: String, family: String) -> Bool {
    Name.forms(of: given, family: family).contains(where: \.isCut)
  }

  /// Whether anything is left once digits, signs, initials and lone particles are dropped.
  package static func hasAWord(_ text: String) -> Bool {
    Name.forms(of: text).flatMap(\.parts).contains {
      $0.letters.count > 1 && [nil, .title].contains(Particle($0.letters))
    }
  }
}
