/// A read-only multimap from keys to numbers, in eight bytes a pair: a fraction of what a dictionary of
/// arrays takes.
struct SortedPairs {
  private let pairs: [UInt64]

  init(_ pairs: [(key: UInt32, number: Int)]) {
    self.pairs = pairs.map { UInt64($0.key) << 32 | UInt64($0.number) }.sorted()
  }

  subscript(key: UInt32) -> [Int] {
    var low = 0
    var high = pairs.count
    while low < high {
      let middle = (low + high) / 2
      if pairs[middle] >> 32 < key { low = middle + 1 } else { high = middle }
    }
    return pairs[low...].prefix { $0 >> 32 == key }.map { Int($0 & 0xFFFF_FFFF) }
  }
}
