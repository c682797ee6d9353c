import Basics

/// How ICAO 9303 part 3 brings a name down to the letters A to Z.
package enum Transliteration {
  /// The words of the name under each convention that a state may follow. Empty if the name has no letter,
  /// or one in a script that has no fixed spelling, such as Arabic.
  package static func spellings(of name: String) -> [[Substring]] {
    (0..<3).compactMap { convention in
      var spelling = ""
      for letter in name.composed.lowercased() where !apostrophes.contains(letter) {
        let bare = String(letter).withoutMarksOrCase
        if let choices = table[letter] ?? bare.first.flatMap({ table[$0] }) {
          spelling += choices[min(convention, choices.count - 1)]
        } else if bare.utf8.allSatisfy(\.isLetter) {
          spelling += bare
        } else if letter.isLetter {
          return nil
        } else {
          spelling += " "
        }
      }
      let words = spelling.uppercased().split(separator: " ")
      return words.isEmpty ? nil : words
    }
  }

  private static let apostrophes = Set("'’‘`´ʼʻʿʾ")

  /// The letters that do more than lose an accent, in Latin and then Cyrillic script.
  private static let table: [Character: [Substring]] = Dictionary(
    uniqueKeysWithValues: """
      ä=a,ae å=a,aa ö=o,oe ø=o,oe ü=u,ue,uxx ñ=n,n,nxx æ=ae œ=oe þ=th ð=d đ=d,dj ħ=h ı=i ł=l ŀ=l ŋ=n ŧ=t
      а=a б=b в=v г=g,h ґ=g д=d ђ=d е=e ё=e є=ie ж=zh з=z и=i,y і=i ї=i й=i ј=j к=k л=l љ=lj м=m н=n њ=nj
      о=o п=p р=r с=s т=t у=u ў=u ф=f х=kh,kh,h ц=ts ч=ch џ=dz ш=sh щ=shch,shch,sht ъ=ie ы=y ь= э=e ю=iu я=ia
      """.split(whereSeparator: \.isWhitespace).map {
        ($0[$0.startIndex], $0.dropFirst(2).split(separator: ",", omittingEmptySubsequences: false))
      })
}
