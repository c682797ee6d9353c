/// Caches how each listed word differs from each span of the customer's name: a word, or two adjacent words
/// joined. Many listed names share a word.
struct WordMemo {
  private static let isKnown: UInt32 = 1 << 31
  private static let splitFlag: UInt8 = 128

  private let index: NameIndex
  private let spans: [Word]
  private let skeletons: [(main: Skeleton, other: Skeleton)]
  private let commonNames: [UInt8?]
  /// For each listed word, a bit for each span that it is like.
  private var likes: [UInt32]
  /// For each listed word and span, the points and `splitFlag`.
  private var differences: [UInt8]

  init(_ spans: [Word], in index: NameIndex) {
    self.index = index
    self.spans = spans
    skeletons = spans.map(\.skeletons)
    commonNames = spans.map(CommonNames.number)
    likes = Array(repeating: 0, count: index.words.count)
    differences = Array(repeating: 0, count: index.words.count * spans.count)
  }

  /// A bit for each span that the word is like.
  mutating func spans(like word: Int) -> UInt32 {
    if likes[word] == 0 { compare(word) }
    return likes[word] & ~Self.isKnown
  }

  /// Only for a word that `spans(like:)` has seen.
  func difference(_ span: Int, _ word: Int) -> Word.Difference? {
    guard likes[word] >> span & 1 == 1 else { return nil }
    let code = differences[word * spans.count + span]
    return Word.Difference(points: Int(code & ~Self.splitFlag), splitsOnLineage: code >= Self.splitFlag)
  }

  private mutating func compare(_ word: Int) {
    likes[word] = Self.isKnown
    let theirs = index.skeletons[word]
    for span in spans.indices {
      let ours = skeletons[span]
      guard
        ours.main.isNear(theirs.main) || ours.main.isNear(theirs.other) || ours.other.isNear(theirs.main)
          || ours.other.isNear(theirs.other), let found = spans[span].difference(from: index.words[word])
      else { continue }
      if CommonNames.areDistinct(commonNames[span], index.commonNames[word], found) { continue }
      likes[word] |= 1 << span
      differences[word * spans.count + span] =
        UInt8(found.points) | (found.splitsOnLineage ? Self.splitFlag : 0)
    }
  }
}
