import Basics

/// The letters of one word, as they are compared.
typealias Letters = [Unicode.Scalar]

/// How Arabic letters, and their French and English transcriptions, are read.
enum Spelling {
  /// A name as it is compared: without case, accents, vowel marks, tatweel or the variants of alef.
  static func comparable(_ name: String) -> Letters { comparable(letters: Letters(name.unicodeScalars)) }

  static func comparable(letters name: Letters) -> Letters {
    var letters = Letters()
    letters.reserveCapacity(name.count)
    for scalar in name {
      if scalar.isASCII {
        letters.append(UInt8(scalar.value).isLetter ? Unicode.Scalar(UInt8(scalar.value) | 0x20) : scalar)
      } else if arabic[scalar] != nil {
        letters.append(scalar)
      } else if let replacement = replacements[scalar] {
        letters += replacement.unicodeScalars
      } else if scalar.properties.generalCategory != .format {
        // Decomposition takes the hamza and the madda off an alef, and resolves presentation forms.
        for part in String(scalar).withoutMarksOrCase.unicodeScalars {
          letters += (replacements[part] ?? String(part)).unicodeScalars
        }
      }
    }
    return letters
  }

  /// Persian and Pashto end a word with one letter for both ي and ى, as in Ali and Musa. ى is near to either vowel.
  static func withOpenEndings(_ text: consuming Letters) -> Letters {
    var letters = text
    for position in letters.indices where letters[position] == "\u{6CC}" {
      if position == letters.count - 1 || !letters[position + 1].properties.isAlphabetic {
        letters[position] = "ى"
      }
    }
    return letters
  }

  /// The word as Iran, Afghanistan and Pakistan say it, where Fayd is Faiz. Nil if that is no different.
  static func asInPersian(_ word: Letters) -> Letters? {
    guard word.contains(where: { $0 == "ض" || $0 == "ظ" || $0 == "ذ" || $0 == "ث" }) else { return nil }
    return word.map { $0 == "ث" ? "س" : $0 == "ض" || $0 == "ظ" || $0 == "ذ" ? "ز" : $0 }
  }

  static func isArabic(_ word: Letters) -> Bool { word.first.map { arabic[$0] != nil } ?? false }

  static func pronounce(_ word: Letters) -> Pronunciation {
    var codes: [UInt8] = []
    let isArabic = isArabic(word)
    for (position, letter) in word.enumerated() {
      guard let sounds = letter.isASCII ? latin(word, at: position) : arabic(word, at: position) else {
        codes.append(Sound.firstForeignCode + UInt8(letter.value % 211))
        continue
      }
      // Arabic writes a doubled consonant once, so two in a row are two, but for the article's l.
      for sound in sounds where codes.last != sound.rawValue || (isArabic && sound != .l && !sound.isVowel) {
        codes.append(sound.rawValue)
      }
    }
    return Pronunciation(codes: withoutArticleAfterAbd(codes), isArabic: isArabic)
  }

  /// Abdel, Abdul, Abder and عبد ال all come down to the same three sounds.
  private static func withoutArticleAfterAbd(_ codes: [UInt8]) -> [UInt8] {
    func isVowel(_ code: UInt8) -> Bool { Sound(rawValue: code)?.isVowel == true }
    let abd = codes.indices.dropFirst(2).dropLast(3).first {
      isVowel(codes[$0 - 2]) && codes[$0 - 1] == Sound.b.rawValue && codes[$0] == Sound.d.rawValue
    }
    guard let abd else { return codes }
    let rest = codes[(abd + 1)...].drop { isVowel($0) && $0 != Sound.w.rawValue }
    // Without its l, Abdallah would be Abda.
    let isAllah =
      rest.dropFirst().first.map(isVowel) == true
      && rest.dropFirst().allSatisfy { isVowel($0) || $0 == Sound.h.rawValue }
    return Array(codes[...abd]) + (rest.first == Sound.l.rawValue && !isAllah ? rest.dropFirst() : rest)
  }

  private static func arabic(_ word: Letters, at position: Int) -> [Sound]? {
    // After a consonant, a last ه is a vowel: in Allah, in Persian, and where it is typed for ة.
    if position == word.count - 1, position > 1, word[position] == "ه",
      !"اوي".unicodeScalars.contains(word[position - 1])
    {
      return [.taMarbuta]
    }
    return word[position] == "ة" && position > 0 && word[position - 1] == "ا" ? [.t] : arabic[word[position]]
  }

  private static func latin(_ word: Letters, at position: Int) -> [Sound]? {
    func letter(_ offset: Int) -> Unicode.Scalar {
      word.indices.contains(position + offset) ? word[position + offset] : " "
    }
    func isVowel(_ offset: Int) -> Bool { "aeiou".unicodeScalars.contains(letter(offset)) }
    let previous = letter(-1)
    let next = letter(1)
    switch letter(0) {
    case "e" where next == "e" && letter(2) != " ", "e" where previous == "e" && next != " ": return [.i]
    case "e" where next == " " && position > 2 && !isVowel(-1): return [.muteE]
    case "o" where (next == "u" || next == "o") && position + 3 == word.count && !isVowel(2): return [.longO]
    case "o" where previous == "o" && position + 2 == word.count && !isVowel(1): return []
    case "u" where previous == "o" && position + 2 == word.count && !isVowel(1): return []
    case "y": return isVowel(1) ? [.y] : [.i]
    case "o" where next == "u" && isVowel(2), "u" where previous == "o" && isVowel(1): return [.w]
    case "u" where (previous == "g" || previous == "q") && (next == "e" || next == "i"): return []
    case "c" where next == "h", "s" where next == "h": return [.sh]
    case "s" where next == "c" && letter(2) == "h", "t" where next == "c" && letter(2) == "h": return []
    case "c": return next == "e" || next == "i" || next == "y" ? [.s] : [.k]
    case "d" where next == "j", "h" where previous == "p": return []
    case "p" where next == "h": return [.f]
    case "t" where next == "h": return [.th]
    case "d" where next == "h": return [.dh]
    case "h" where "cstdkgz".unicodeScalars.contains(previous): return [.breath]
    default: return plainLatin[letter(0)]
    }
  }

  private static let plainLatin: [Unicode.Scalar: [Sound]] = [
    "a": [.a], "b": [.b], "d": [.d], "e": [.e], "f": [.f], "g": [.g], "h": [.h], "i": [.i], "j": [.j],
    "k": [.k], "l": [.l], "m": [.m], "n": [.n], "o": [.o], "p": [.p], "q": [.q], "r": [.r], "s": [.s],
    "t": [.t], "u": [.o], "v": [.v], "w": [.w], "x": [.k, .s], "z": [.z],
  ]

  private static let arabic: [Unicode.Scalar: [Sound]] = [
    "ا": [.alef], "ب": [.b], "ت": [.t], "ث": [.th, .breath], "ج": [.j], "ح": [.h], "خ": [.k, .breath],
    "د": [.d], "ذ": [.dh, .breath], "ر": [.r], "ز": [.z], "س": [.s], "ش": [.sh, .breath], "ص": [.s],
    "ض": [.dh, .breath], "ط": [.t], "ظ": [.dh, .breath], "ع": [.ain], "غ": [.g, .breath], "ف": [.f],
    "ق": [.q], "ك": [.k], "ل": [.l], "م": [.m], "ن": [.n], "ه": [.h], "و": [.waw], "ي": [.ya],
    "ة": [.taMarbuta], "ى": [.alefMaqsura], "پ": [.p], "چ": [.sh, .breath], "ژ": [.j], "گ": [.g],
    "ڨ": [.g], "ڭ": [.g], "ڤ": [.g], "ڥ": [.v],
    // Pashto, Urdu and Kurdish
    "ټ": [.t], "ٹ": [.t], "ډ": [.d], "ڈ": [.d], "ړ": [.r], "ڑ": [.r], "ڕ": [.r], "ځ": [.z], "څ": [.s],
    "ږ": [.j],
    "ښ": [.sh, .breath], "ګ": [.g], "ڼ": [.n], "ں": [.n], "ڵ": [.l], "ې": [.ya], "ۍ": [.ya], "ے": [.ya],
    "ێ": [.ya],
    "ۆ": [.waw], "ە": [.taMarbuta],
  ]

  /// Letters that decomposition leaves alone or misreads, and the marks that stand for a hamza or an ain.
  /// A letter that `arabic` has is never replaced.
  private static let replacements: [Unicode.Scalar: String] = [
    "ç": "s", "Ç": "s", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d", "þ": "th",
    "\u{671}": "ا", "\u{6A9}": "ك", "\u{6CC}": "ي", "\u{6BE}": "ه", "\u{6C1}": "ه", "\u{640}": "",
    "\u{621}": "", "’": "'", "‘": "'", "´": "'", "ʿ": "'", "ʾ": "'", "ʼ": "'", "ʻ": "'",
  ]
}
