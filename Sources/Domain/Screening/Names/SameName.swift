package enum Names {
  /// Whether two spellings, in Latin or Arabic letters, are the same name: a given name, a family name or a
  /// whole one, in any order. It allows for transcription and for joined words, but not for a wrong
  /// consonant or a missing word.
  package static func areSame(_ first: String, _ second: String) -> Bool {
    let others = Name.forms(of: second).map { $0.parts.map(\.word) }
    return Name.forms(of: first).contains { name in
      let words = name.parts.map(\.word)
      return others.contains { areSame(words, $0) }
    }
  }

  /// Less than the cost of one wrong letter in the longest word, so that no typo passes.
  private static let tolerance = 10

  private static func areSame(_ first: [Word], _ second: [Word]) -> Bool {
    let pairs = alignment(of: first, with: second).filter {
      $0.difference.points <= tolerance && !$0.difference.splitsOnLineage
    }
    return pairs.reduce(0) { $0 + $1.ours.nonzeroBitCount + $1.theirs.nonzeroBitCount }
      == first.count + second.count
  }

  /// The words of two names that may be spellings of each other.
  static func alignment(of first: [Word], with second: [Word]) -> [Aligner.Pair] {
    var aligner = Aligner(first)
    let spans = aligner.spans
    aligner.align(
      count: second.count,
      lineage: second.indices.reduce(0) { second[$1].main.isLineage ? $0 | 1 << $1 : $0 },
      skeleton: { second[$0].main.sounds.skeleton }, word: { second[$0] },
      difference: { span, position in
        let ours = spans[span].word
        let theirs = second[position]
        return ours.difference(from: theirs).flatMap {
          CommonNames.areDistinct(CommonNames.number(of: ours), CommonNames.number(of: theirs), $0) ? nil : $0
        }
      })
    return aligner.pairs
  }
}
