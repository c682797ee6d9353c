import Basics
import Crypto

/// The hashes of RFC 6962.
package enum Merkle {
  package static let emptyRoot = Digest.sha256([])

  package static func leaf(_ line: ArraySlice<UInt8>) -> Digest { .sha256(prefix: 0, line) }
  package static func parent(_ left: Digest, _ right: Digest) -> Digest { .sha256(prefix: 1, left, right) }

  /// The root over neighbouring subtrees, given from left to right and so from largest to smallest.
  package static func root(of subtrees: [Digest]) -> Digest {
    guard let last = subtrees.last else { return emptyRoot }
    return subtrees.dropLast().reversed().reduce(last) { parent($1, $0) }
  }
}

/// A complete subtree: the `index`th run of 2^`level` leaves. Its hash never changes as the tree grows.
package struct Subtree: Sendable, Hashable {
  package let level: Int
  package let index: Int

  package init(level: Int, index: Int) {
    self.level = level
    self.index = index
  }

  package var leaves: Range<Int> { index << level..<(index + 1) << level }

  /// The fewest subtrees that hold exactly these leaves, from left to right.
  package static func covering(_ leaves: Range<Int>) -> [Subtree] {
    var subtrees = [Subtree]()
    var start = leaves.lowerBound
    while start < leaves.upperBound {
      let level = min(start.trailingZeroBitCount, (leaves.upperBound - start).highestBit)
      subtrees.append(Subtree(level: level, index: start >> level))
      start += 1 << level
    }
    return subtrees
  }
}

extension Int {
  var highestBit: Int { bitWidth - 1 - leadingZeroBitCount }
}

/// The right edge of a tree: all that is needed to extend it and to give its root.
package struct Frontier: Sendable, Equatable {
  package private(set) var size = 0
  /// One hash for each subtree in `Subtree.covering(0..<size)`.
  package private(set) var peaks: [Digest] = []

  package init() {}

  package init?(size: Int, peaks: [Digest]) {
    guard size >= 0, peaks.count == size.nonzeroBitCount else { return nil }
    self.size = size
    self.peaks = peaks
  }

  package var root: Digest { Merkle.root(of: peaks) }

  /// Appends a leaf, or a whole subtree that starts where the tree ends. `completed` is called with each larger
  /// subtree that this completes.
  package mutating func append(
    _ hash: Digest, level: Int = 0, completed: (Subtree, Digest) -> Void = { _, _ in }
  ) {
    precondition(size.trailingZeroBitCount >= level, "the subtree does not start at the end of the tree")
    var hash = hash
    var subtree = Subtree(level: level, index: size >> level)
    while subtree.index & 1 == 1 {
      hash = Merkle.parent(peaks.removeLast(), hash)
      subtree = Subtree(level: subtree.level + 1, index: subtree.index >> 1)
      completed(subtree, hash)
    }
    peaks.append(hash)
    size += 1 << level
  }

  /// The tree grown to `end`, from one hash for each subtree that covers the leaves between.
  package func extended(to end: Int, by hashes: some Collection<Digest>) -> Frontier? {
    guard end >= size, case let subtrees = Subtree.covering(size..<end), subtrees.count == hashes.count else {
      return nil
    }
    var grown = self
    for (subtree, hash) in zip(subtrees, hashes) { grown.append(hash, level: subtree.level) }
    return grown
  }
}
