/// An inverted index of all listed names. Each distinct word is stored once, and a name is a run of word
/// numbers. Flat arrays keep it small.
struct NameIndex {
  /// One form of one of a person's names.
  struct Entry {
    let person: UInt32
    let firstWord: UInt32
    /// The position of this name in the person's names followed by their weak aliases.
    let alias: UInt16
    let lineage: Aligner.Positions
    let titles: Aligner.Positions
    let form: UInt8
    let wordCount: UInt8
  }

  private(set) var entries: [Entry] = []
  private(set) var entryWords: [UInt32] = []
  private(set) var words: [Word] = []
  /// Each word's two skeletons, apart from the words so that they stay in the processor's cache.
  private(set) var skeletons: [(main: Skeleton, other: Skeleton)] = []
  /// Each word's number among the common names.
  private(set) var commonNames: [UInt8?] = []
  private var wordsBySkeleton = SortedPairs([])
  /// The posting lists of all words, end to end, and the offset at which each list starts.
  private var postings: [UInt32] = []
  private var postingOffsets: [UInt32] = []

  init(_ people: some Sequence<ListedPerson>) {
    var numbers: [String: UInt32] = [:]
    for (person, listed) in people.enumerated() {
      for (alias, text) in (listed.names + listed.weakAliases).prefix(Int(UInt16.max)).enumerated() {
        for (form, name) in Name.listedForms(of: text).enumerated() {
          entries.append(
            Entry(
              person: UInt32(person), firstWord: UInt32(entryWords.count), alias: UInt16(alias),
              lineage: name.positions { !$0.lineage.isEmpty }, titles: name.positions(where: \.isTitle),
              form: UInt8(form), wordCount: UInt8(name.parts.count)))
          for part in name.parts { entryWords.append(number(of: part, in: &numbers)) }
        }
      }
    }
    skeletons = words.map(\.skeletons)
    wordsBySkeleton = SortedPairs(
      skeletons.enumerated().flatMap { word, both in Set([both.main, both.other]).map { ($0.bits, word) } })
    commonNames = words.map(CommonNames.number)
    buildPostings()
  }

  private mutating func number(of part: Name.Part, in numbers: inout [String: UInt32]) -> UInt32 {
    let text = part.text
    if let number = numbers[text] { return number }
    numbers[text] = UInt32(words.count)
    words.append(part.word)
    return UInt32(words.count - 1)
  }

  private mutating func buildPostings() {
    postingOffsets = Array(repeating: 0, count: words.count + 1)
    for word in entryWords { postingOffsets[Int(word) + 1] += 1 }
    for word in words.indices { postingOffsets[word + 1] += postingOffsets[word] }
    var next = postingOffsets
    postings = Array(repeating: 0, count: entryWords.count)
    for (number, entry) in entries.enumerated() {
      for word in entryWords[Int(entry.firstWord)...].prefix(Int(entry.wordCount)) {
        postings[Int(next[Int(word)])] = UInt32(number)
        next[Int(word)] += 1
      }
    }
  }

  func word(_ position: Int, of entry: Entry) -> Int { Int(entryWords[Int(entry.firstWord) + position]) }

  func words(with skeleton: Skeleton) -> [Int] { wordsBySkeleton[skeleton.bits] }

  func entries(holding word: Int) -> ArraySlice<UInt32> {
    postings[Int(postingOffsets[word])..<Int(postingOffsets[word + 1])]
  }
}

extension Name {
  func positions(where test: (Part) -> Bool) -> Aligner.Positions {
    parts.indices.reduce(0) { test(parts[$1]) ? $0 | 1 << $1 : $0 }
  }
}
