import AuditLog
import Basics
import Crypto
import Testing

/// The definitions of RFC 6962, section 2.1, word for word and with none of our tree code.
private enum Naive {
  typealias Leaves = ArraySlice<Digest>

  static func halves(_ leaves: Leaves) -> (Leaves, Leaves) {
    var split = 1
    while split * 2 < leaves.count { split *= 2 }
    return (leaves.prefix(split), leaves.dropFirst(split))
  }

  static func root(_ leaves: Leaves) -> Digest {
    guard leaves.count > 1 else { return leaves.first ?? .sha256([]) }
    let (left, right) = halves(leaves)
    return .sha256([1] + root(left).bytes + root(right).bytes)
  }

  static func head(_ leaves: Leaves) -> TreeHead { TreeHead(size: leaves.count, root: root(leaves)) }

  static func path(to index: Int, _ leaves: Leaves) -> [Digest] {
    guard leaves.count > 1 else { return [] }
    let (left, right) = halves(leaves)
    return index < left.endIndex
      ? path(to: index, left) + [root(right)] : path(to: index, right) + [root(left)]
  }

  static func subproof(from size: Int, _ leaves: Leaves, isWhole: Bool = true) -> [Digest] {
    guard size < leaves.endIndex else { return isWhole ? [] : [root(leaves)] }
    let (left, right) = halves(leaves)
    return size <= left.endIndex
      ? subproof(from: size, left, isWhole: isWhole) + [root(right)]
      : subproof(from: size, right, isWhole: false) + [root(left)]
  }
}

struct MerkleTests {
  private let leaves = (0..<150).map { Digest.sha256("leaf \($0)".bytes) }

  /// Every position in the smallest trees, then a seeded choice in larger ones.
  private var positions: [(index: Int, size: Int)] {
    var random = Seeded(1)
    return (1...17).flatMap { size in (0..<size).map { ($0, size) } }
      + (0..<60).map { _ in random.number(in: 18..<151) }.map { (random.number(in: 0..<$0), $0) }
  }

  /// The proof with a hash changed, dropped or added.
  private func forgeries(of proof: [Digest], _ random: inout Seeded) -> [[Digest]] {
    proof.indices.flatMap { position in
      var changed = proof
      var shorter = proof
      changed[position] = Digest(bytes: random.altering(proof[position].bytes))!
      shorter.remove(at: position)
      return [changed, shorter]
    } + [proof + [leaves[0]], [leaves[0]] + proof]
  }

  @Test func frontierGivesTheRootAtEverySize() {
    var tree = Frontier()
    var completed = 0
    for size in 1...leaves.count {
      tree.append(leaves[size - 1]) { subtree, hash in
        #expect(hash == Naive.root(leaves[subtree.leaves]))
        completed += 1
      }
      #expect(TreeHead(tree) == Naive.head(leaves[..<size]))
    }
    #expect(completed == leaves.count - tree.peaks.count)
    #expect(Frontier(size: tree.size, peaks: tree.peaks) == tree)
    #expect(Frontier(size: tree.size + 1, peaks: tree.peaks) == nil)
  }

  @Test func coveringIsExactAndFewest() {
    var random = Seeded(2)
    for _ in 0..<300 {
      let start = random.number(in: 0..<1 << random.number(in: 0..<60))
      let range = start..<start + random.number(in: 1..<2 << random.number(in: 0..<60))
      let subtrees = Subtree.covering(range)
      let ranges = subtrees.map(\.leaves)
      #expect(ranges.map(\.lowerBound) + [range.upperBound] == [start] + ranges.map(\.upperBound))
      let parents = subtrees.map { Subtree(level: $0.level + 1, index: $0.index / 2).leaves }
      #expect(parents.allSatisfy { $0.lowerBound < start || $0.upperBound > range.upperBound })
    }
    #expect(Subtree.covering(5..<5).isEmpty)
  }

  @Test func frontierGrowsByWholeSubtrees() {
    for (start, end) in positions {
      let tree = Frontier(of: leaves[..<start])
      let hashes = Subtree.covering(start..<end).map { Naive.root(leaves[$0.leaves]) }
      #expect(tree.extended(to: end, by: hashes) == Frontier(of: leaves[..<end]))
      #expect(tree.extended(to: end, by: hashes.dropLast()) == nil)
      #expect(tree.extended(to: start - 1, by: []) == nil)
    }
  }

  @Test func onlyTheTrueInclusionProofVerifies() {
    var random = Seeded(3)
    for (index, size) in positions {
      let head = Naive.head(leaves[..<size])
      let proof = Naive.path(to: index, leaves[..<size])
      func verifies(_ proof: [Digest], at position: Int) -> Bool {
        Proofs.verifyInclusion(of: leaves[index], at: position, in: head, proof: proof)
      }
      #expect(Proofs.inclusionRanges(of: index, inTreeOf: size).map { Naive.root(leaves[$0]) } == proof)
      #expect(verifies(proof, at: index))
      #expect(!forgeries(of: proof, &random).contains { verifies($0, at: index) })
      #expect(![index - 1, index + 1, size, .min, .max].contains { verifies(proof, at: $0) })
    }
  }

  @Test func onlyTheTrueConsistencyProofVerifies() {
    var random = Seeded(4)
    for (index, size) in positions {
      let old = Naive.head(leaves[...index])
      let new = Naive.head(leaves[..<size])
      let proof = Naive.subproof(from: old.size, leaves[..<size])
      #expect(Proofs.consistencyRanges(from: old.size, to: size).map { Naive.root(leaves[$0]) } == proof)
      #expect(Proofs.verifyConsistency(of: old, with: new, proof: proof))
      #expect(
        !forgeries(of: proof, &random).contains { Proofs.verifyConsistency(of: old, with: new, proof: $0) })

      var rewritten = leaves
      rewritten[random.number(in: 0..<old.size)] = Merkle.emptyRoot
      let branch = rewritten[..<size]
      let itsProof = Naive.subproof(from: old.size, rewritten[..<size])
      #expect(!Proofs.verifyConsistency(of: old, with: Naive.head(branch), proof: itsProof))
      #expect(!Proofs.verifyConsistency(of: old, with: Naive.head(branch), proof: proof))
    }
  }

  @Test(arguments: [Int.min, -1, 1 << 62, .max]) func absurdSizesAreRefused(size: Int) {
    let head = TreeHead(size: size, root: leaves[0])
    let one = Naive.head(leaves[..<1])
    #expect(!Proofs.verifyInclusion(of: leaves[0], at: 0, in: head, proof: []))
    #expect(!Proofs.verifyConsistency(of: one, with: head, proof: []))
    #expect(!Proofs.verifyConsistency(of: head, with: one, proof: []))
  }
}
