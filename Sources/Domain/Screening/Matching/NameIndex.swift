import Basics

/// Finds a list's names from the consonants of one word. Each distinct word is kept once, and a name is a run of word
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

  struct Builder {
    private var index = NameIndex()
    private var wordsBySkeleton = SortedPairs.Builder()
    private var numbers: [HashedBytes: UInt32] = [:]

    /// The bytes that the finished index will take, with its postings and their offsets.
    var size: Int {
      index.entries.size + 2 * index.entryWords.size + index.packedWords.size + 2 * index.wordOffsets.size
        + index.skeletons.size + wordsBySkeleton.size
    }

    mutating func add(_ names: [String], of person: Int) {
      for (alias, text) in names.prefix(Int(UInt16.max)).enumerated() {
        for (form, name) in Name.listedForms(of: text).enumerated() {
          index.entries.append(
            Entry(
              person: UInt32(person), firstWord: UInt32(index.entryWords.count), alias: UInt16(alias),
              lineage: name.positions { !$0.lineage.isEmpty }, titles: name.positions(where: \.isTitle),
              form: UInt8(form), wordCount: UInt8(name.parts.count)))
          for part in name.parts { index.entryWords.append(number(of: part)) }
        }
      }
    }

    private mutating func number(of part: Name.Part) -> UInt32 {
      let text = HashedBytes(part.utf8)
      if let number = numbers[text] { return number }
      let number = index.wordCount
      let word = part.word
      let (main, other) = word.skeletons
      numbers[text] = UInt32(number)
      index.wordOffsets.append(UInt32(index.packedWords.count))
      word.pack(into: &index.packedWords)
      index.skeletons.append(word.skeletons)
      wordsBySkeleton.add(number, for: main.bits)
      if other != main { wordsBySkeleton.add(number, for: other.bits) }
      return UInt32(number)
    }

    mutating func finish() -> NameIndex {
      numbers = [:]
      index.wordsBySkeleton = wordsBySkeleton.finish()
      index.buildPostings()
      return index
    }
  }

  private(set) var entries: [Entry] = []
  private var entryWords: [UInt32] = []
  /// All the words, end to end, and the offset at which each starts.
  private var packedWords: [UInt8] = []
  private var wordOffsets: [UInt32] = []
  /// Each word's two skeletons, apart from the words so that they stay in the processor's cache.
  private(set) var skeletons: [(main: Skeleton, other: Skeleton)] = []
  private var wordsBySkeleton = SortedPairs.Builder().finish()
  /// The posting lists of all words, end to end, and the offset at which each list starts.
  private var postings: [UInt32] = []
  private var postingOffsets: [UInt32] = []

  var wordCount: Int { wordOffsets.count }

  private mutating func buildPostings() {
    postingOffsets = Array(repeating: 0, count: wordCount + 1)
    for word in entryWords { postingOffsets[Int(word) + 1] += 1 }
    for word in 0..<wordCount { postingOffsets[word + 1] += postingOffsets[word] }
    var next = postingOffsets
    postings = Array(repeating: 0, count: entryWords.count)
    for (number, entry) in entries.enumerated() {
      for word in entryWords[Int(entry.firstWord)...].prefix(Int(entry.wordCount)) {
        postings[Int(next[Int(word)])] = UInt32(number)
        next[Int(word)] += 1
      }
    }
  }

  subscript(word: Int) -> Word { Word(packedIn: packedWords, at: Int(wordOffsets[word])) }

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
