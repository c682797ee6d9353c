/// A listed name that resembles the customer's.
struct NameMatch {
  let entry: NameIndex.Entry
  let pairs: [Aligner.Pair]
  /// Out of 100.
  let score: Int
}

/// Looks for one form of a customer's name. It starts from the listed words that have the consonants of one
/// of the customer's, so one word of a name may hold a wrong consonant, but not all.
struct NameSearch {
  private static let (unknown, unlike, splitFlag): (UInt8, UInt8, UInt8) = (255, 254, 128)

  private let index: NameIndex
  private let shape: NameShape
  private let words: [Word]

  init(_ name: Name, in index: NameIndex) {
    (self.index, shape, words) = (index, NameShape(name), name.parts.map(\.word))
  }

  func matches(scoringAtLeast least: Int) -> [NameMatch] {
    var aligner = Aligner(words)
    let spans = aligner.spans.map(\.word)
    let skeletons = spans.map { ($0.main.sounds.skeleton, ($0.other ?? $0.main).sounds.skeleton) }
    // Each listed word is compared with each of ours once, however many names hold it.
    var known = [UInt8](repeating: Self.unknown, count: index.words.count * spans.count)
    func difference(_ span: Int, _ word: Int) -> Word.Difference? {
      let place = word * spans.count + span
      if known[place] == Self.unknown {
        let (ours, theirs) = (skeletons[span], index.skeletons[word])
        let isNear =
          ours.0.isNear(theirs.main) || ours.0.isNear(theirs.other) || ours.1.isNear(theirs.main)
          || ours.1.isNear(theirs.other)
        let found = isNear ? spans[span].difference(from: index.words[word]) : nil
        known[place] =
          found.map { UInt8($0.points) | ($0.splitsOnLineage ? Self.splitFlag : 0) } ?? Self.unlike
      }
      let code = known[place]
      return code == Self.unlike
        ? nil : Word.Difference(points: Int(code & ~Self.splitFlag), splitsOnLineage: code >= Self.splitFlag)
    }

    // A set of bits, so that the entries are then read in the order that they lie in memory.
    var candidates = [UInt64](repeating: 0, count: index.entries.count / 64 + 1)
    for (span, (main, other)) in skeletons.enumerated() {
      for word in index.words(with: main) + (other == main ? [] : index.words(with: other))
      where difference(span, word) != nil {
        for entry in index.entries(holding: word) { candidates[Int(entry / 64)] |= 1 << UInt64(entry % 64) }
      }
    }

    var matches: [NameMatch] = []
    for (block, var bits) in candidates.enumerated() {
      while bits != 0 {
        let entry = index.entries[block * 64 + bits.trailingZeroBitCount]
        bits &= bits - 1
        func word(_ position: Int) -> Int { Int(index.entryWords[Int(entry.firstWord) + position]) }
        aligner.align(
          count: Int(entry.wordCount), skeleton: { index.skeletons[word($0)].main },
          word: { index.words[word($0)] }, difference: { difference($0, word($1)) })
        let score = shape.score(aligner.pairs, against: NameShape(entry))
        if score >= least { matches.append(NameMatch(entry: entry, pairs: aligner.pairs, score: score)) }
      }
    }
    return matches
  }
}
