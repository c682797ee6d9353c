/// How far a typed name is from the one on its holder's document, from the best to the worst.
package enum Likeness: Comparable, Sendable {
  /// They differ only as transcriptions do.
  case same
  /// A letter or a whole word more or less, which may be a slip or another person's name.
  case near
  case other
}

extension Names {
  /// The most points by which a transcription differs from its Arabic word, for nearly all names.
  private static let transcriptionTolerance = 9
  /// Arabic can be copied letter for letter, so only the variants of one letter are let through.
  private static let copyTolerance = 3

  /// Compares a given name, a family name or a whole one, in Latin or Arabic letters. The order of words is free.
  package static func likeness(of typed: String, to printed: String) -> Likeness {
    guard let ours = Name.forms(of: typed).last, let theirs = Name.forms(of: printed).last else {
      return .near
    }
    let first = ours.parts.map(\.word)
    let second = theirs.parts.map(\.word)
    let pairs = alignment(of: first, with: second)
    let isOursPaired = pairs.reduce(0) { $0 + $1.ours.nonzeroBitCount } == first.count
    let isTheirsPaired = pairs.reduce(0) { $0 + $1.theirs.nonzeroBitCount } == second.count
    let isCopy = (first + second).allSatisfy(\.main.sounds.isArabic)
    let tolerance = isCopy ? copyTolerance : transcriptionTolerance
    let isClose = pairs.allSatisfy { $0.difference.points <= tolerance && !$0.difference.splitsOnLineage }
    if isOursPaired, isTheirsPaired, isClose, !ours.isCut { return .same }
    if isOursPaired || isTheirsPaired { return .near }
    // Spaces fall anywhere in a name of three words, such as Bel Haj Ali.
    let isJoinedAlike = ours.asOneWord.difference(from: theirs.asOneWord)?.points ?? .max <= tolerance
    return isJoinedAlike ? .near : .other
  }

  /// The names that a woman may take from her husband, if this line of her document names one: his whole name, and
  /// each ending of it, since nothing marks where his family name begins.
  package static func marriedNames(in line: String) -> [String] {
    let words = line.split(separator: " ").map(String.init)
    let marriage = words.firstIndex { Particle(Spelling.comparable($0)) == .marriage }
    return words.indices.dropFirst((marriage ?? words.count) + 1).map { words[$0...].joined(separator: " ") }
  }
}

extension Name {
  fileprivate var asOneWord: Word {
    Word(parts.flatMap { $0.lineage + $0.article + $0.letters }, article: [], lineage: [])
  }
}
