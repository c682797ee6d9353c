import Crypto

/// The inclusion and consistency proofs of RFC 6962. A proof is one hash for each range of leaves that these
/// functions list, so making one and checking one cannot disagree.
package enum Proofs {
  /// The ranges beside the path from a leaf to the root, nearest first.
  package static func inclusionRanges(of index: Int, inTreeOf size: Int) -> [Range<Int>] {
    descend(from: 0..<size, towards: index) { $0.count == 1 }.siblings
  }

  package static func verifyInclusion(of leaf: Digest, at index: Int, in tree: TreeHead, proof: [Digest])
    -> Bool
  {
    guard index >= 0, index < tree.size else { return false }
    let ranges = inclusionRanges(of: index, inTreeOf: tree.size)
    let root = zip(ranges, proof).reduce(leaf) { hash, sibling in
      sibling.0.lowerBound > index ? Merkle.parent(hash, sibling.1) : Merkle.parent(sibling.1, hash)
    }
    return ranges.count == proof.count && root == tree.root
  }

  /// For `0 < oldSize <= size`.
  package static func consistencyRanges(from oldSize: Int, to size: Int) -> [Range<Int>] {
    let (end, siblings) = descend(from: 0..<size, towards: oldSize - 1) { $0.upperBound == oldSize }
    // Where the walk ends on the whole old tree, the verifier already has its hash.
    return end.lowerBound == 0 ? siblings : [end] + siblings
  }

  package static func verifyConsistency(of old: TreeHead, with new: TreeHead, proof: [Digest]) -> Bool {
    guard old.size >= 0, old.size <= new.size else { return false }
    guard old.size > 0 else {
      return proof.isEmpty && old.root == Merkle.emptyRoot && (new.size > 0 || old == new)
    }
    let ranges = consistencyRanges(from: old.size, to: new.size)
    guard ranges.count == proof.count else { return false }
    var steps = Array(zip(ranges, proof))[...]
    let start = steps.first?.0.upperBound == old.size ? steps.removeFirst().1 : old.root
    var oldRoot = start
    var newRoot = start
    for (range, hash) in steps {
      if range.lowerBound >= old.size {
        newRoot = Merkle.parent(newRoot, hash)
      } else {
        oldRoot = Merkle.parent(hash, oldRoot)
        newRoot = Merkle.parent(hash, newRoot)
      }
    }
    return oldRoot == old.root && newRoot == new.root
  }

  private static func descend(from whole: Range<Int>, towards leaf: Int, until isDone: (Range<Int>) -> Bool)
    -> (end: Range<Int>, siblings: [Range<Int>])
  {
    var current = whole
    var siblings = [Range<Int>]()
    while !isDone(current) {
      let split = current.lowerBound + 1 << (current.count - 1).highestBit
      let left = current.lowerBound..<split
      let right = split..<current.upperBound
      siblings.append(leaf < split ? right : left)
      current = leaf < split ? left : right
    }
    return (current, siblings.reversed())
  }
}

/// A tree's size and root.
package struct TreeHead: Sendable, Equatable {
  package let size: Int
  package let root: Digest

  package init(size: Int, root: Digest) {
    self.size = size
    self.root = root
  }
  package init(_ frontier: Frontier) { self.init(size: frontier.size, root: frontier.root) }
}
