/// Pairs the words of one name with those of others, in any order. Two words in a row may pair with one.
struct Aligner {
  /// Some words of a name, with a bit for each position.
  typealias Positions = UInt16

  struct Pair {
    let ours: Positions
    let theirs: Positions
    let difference: Word.Difference
  }

  /// Each of our words, then each pair of adjacent words joined into one.
  let spans: [(positions: Positions, word: Word, limit: Int)]
  private let wordCount: Int
  /// What the last `align` found. Kept here so that thousands of names share one buffer.
  private(set) var pairs: [Pair] = []

  init(_ words: [Word]) {
    wordCount = words.count
    spans =
      words.indices.map { (1 << $0, words[$0], Word.Difference.limit) }
      + words.indices.dropLast().filter { !words[$0 + 1].main.isLineage }.map {
        let first = words[$0]
        let second = words[$0 + 1]
        return (
          3 << $0, first.followed(by: second),
          Self.limit(joining: first.skeletons.main, second.skeletons.main)
        )
      }
  }

  /// The other name is given as closures over its positions, so that the index can answer from its cache.
  /// `difference` takes one of our spans, then one of their words.
  @inline(__always)
  mutating func align(
    count: Int, lineage: Positions, skeleton: (Int) -> Skeleton, word: (Int) -> Word,
    difference: (Int, Int) -> Word.Difference?
  ) {
    pairs.removeAll(keepingCapacity: true)
    for position in 0..<count {
      for span in spans.indices {
        guard let difference = difference(span, position), difference.points <= spans[span].limit else {
          continue
        }
        pairs.append(Pair(ours: spans[span].positions, theirs: 1 << position, difference: difference))
      }
      guard position > 0, lineage >> position & 1 == 0 else { continue }
      let first = skeleton(position - 1)
      let second = skeleton(position)
      for span in 0..<wordCount where spans[span].word.main.sounds.skeleton.joins(first, second) {
        guard
          let difference = spans[span].word.difference(from: word(position - 1).followed(by: word(position))),
          difference.points <= Self.limit(joining: first, second)
        else { continue }
        pairs.append(Pair(ours: 1 << span, theirs: 3 << (position - 1), difference: difference))
      }
    }
    if pairs.count > 1 { keepBest() }
  }

  /// The largest difference allowed for two joined words. It is tighter when one has a single consonant,
  /// since adding so short a word to a long one costs little more than a typo.
  private static func limit(joining first: Skeleton, _ second: Skeleton) -> Int {
    min(first.count, second.count) < 2 ? 15 : 25
  }

  /// Takes the closest pair, then the closest among the words left, and so on.
  private mutating func keepBest() {
    var kept = 0
    while kept < pairs.count {
      var best = kept
      for position in kept + 1..<pairs.count where pairs[position].rank < pairs[best].rank { best = position }
      pairs.swapAt(kept, best)
      let chosen = pairs[kept]
      kept += 1
      for position in (kept..<pairs.count).reversed()
      where pairs[position].ours & chosen.ours != 0 || pairs[position].theirs & chosen.theirs != 0 {
        pairs.remove(at: position)
      }
    }
  }
}

extension Aligner.Pair {
  fileprivate var isJoined: Bool { ours.nonzeroBitCount + theirs.nonzeroBitCount > 2 }

  /// Lower is better. Single words are paired before joined ones, or both words of Ali Kaabi would pair with
  /// الكعبي.
  fileprivate var rank: Int { difference.points + (difference.splitsOnLineage ? 15 : 0) + (isJoined ? 1 : 0) }
}
