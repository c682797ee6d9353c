import Basics
import Crypto

/// Somewhere to read the log from: the database, or a sealed folder. Nothing that it gives is to be believed
/// until it has been held against a signed root.
package protocol LogSource: Sendable {
  /// Goes through any number of entries in constant memory. Throws if one is missing.
  func forEachLine(in range: Range<Int>, _ use: (Int, Bytes) async throws -> Void) async throws
  func hashes(of subtrees: [Subtree]) async throws -> [Digest]
  /// Entries of this type that name no session, in order.
  func lines(ofType type: String, below size: Int) async throws -> [Bytes]
  func lines(ofSession session: String, below size: Int) async throws -> [Bytes]
}

extension LogSource {
  /// The entry of a line, with the hashes that tie it to the tree. Throws if they do not.
  package func prove(_ line: Bytes, in tree: TreeHead) async throws -> (entry: Entry, path: [Digest]) {
    guard let entry = Entry(line: line[...]), (0..<tree.size).contains(entry.index) else {
      throw Tampering("a row of the log is not an entry")
    }
    let siblings = Proofs.inclusionRanges(of: entry.index, inTreeOf: tree.size).map(Subtree.covering)
    var hashes = try await hashes(of: Array(siblings.joined()))[...]
    let path = siblings.map { subtrees in Merkle.root(of: subtrees.map { _ in hashes.removeFirst() }) }
    guard Proofs.verifyInclusion(of: Merkle.leaf(line[...]), at: entry.index, in: tree, proof: path) else {
      throw Tampering("entry \(entry.index), or one near it, is not what was signed")
    }
    return (entry, path)
  }

  /// Whether `later` is `earlier` with entries added and nothing else.
  package func does(_ later: Frontier, extend earlier: Frontier) async throws -> Bool {
    guard later.size > earlier.size else { return later == earlier }
    let added = try await hashes(of: Subtree.covering(earlier.size..<later.size))
    return earlier.extended(to: later.size, by: added) == later
  }

  /// The tree as it was at an earlier size.
  package func frontier(at size: Int, of later: Frontier) async throws -> Frontier {
    guard size < later.size else { return later }
    guard let earlier = Frontier(size: size, peaks: try await hashes(of: Subtree.covering(0..<size))),
      try await does(later, extend: earlier)
    else { throw Tampering("the entries near entry \(size) are not what was signed") }
    return earlier
  }

  /// Where the log parts from `branch`, if a signed restore gave that very branch up.
  package func fork(from branch: Frontier, in log: Frontier) async throws -> Int? {
    for line in try await lines(ofType: Entry.restoreType, below: log.size).reversed() {
      let (entry, _) = try await prove(line, in: TreeHead(log))
      let abandoned = entry.type == Entry.restoreType ? entry.data["abandoned"].array ?? [] : []
      if let match = abandoned.first(where: { $0["root"].string == branch.root.base64 }) {
        return match["common"].integer
      }
    }
    return nil
  }
}

/// The log up to a checkpoint that is sealed: all that may be shown outside.
package struct LogView: Sendable {
  package let source: any LogSource
  package let checkpoint: Checkpoint
  package let rotations: [Rotation]
  private let signer: NoteSigner

  /// `size` is that of the log under the signer, so that the rotation which brought it in is among those given.
  package init(_ source: any LogSource, checkpoint: Checkpoint, signer: NoteSigner, rotationsBelow size: Int)
    async throws
  {
    (self.source, self.checkpoint, self.signer) = (source, checkpoint, signer)
    let all = try await source.lines(ofType: Entry.rotationType, below: size).compactMap {
      Entry(line: $0[...])?.data["statement"].string.flatMap(Rotation.init)
    }
    // The chain ends at the signer, even if that key has been retired since the checkpoint.
    rotations = Array(all.prefix { $0.old != signer.verifier })
  }

  package var key: VerifierKey { signer.verifier }

  /// The text must open with a context line of its own, so that it cannot pass for a checkpoint.
  package func sign(_ text: String) -> SignedNote {
    precondition(!text.hasPrefix(checkpoint.origin + "\n"))
    return SignedNote(text: text, signedBy: [signer])
  }

  package func receipt(for line: Bytes) async throws -> Receipt {
    let (entry, path) = try await source.prove(line, in: checkpoint.tree)
    return Receipt(line: line, index: entry.index, path: path, checkpoint: checkpoint, rotations: rotations)
  }
}

extension Entry {
  package static let restoreType = "audit.restored"
  package static let lossType = "session.lost"
  package static let rotationType = "key.rotated"
}

extension Frontier {
  package func appending(_ lines: [Bytes]) -> Frontier {
    lines.reduce(into: self) { $0.append(Merkle.leaf($1[...])) }
  }
}

extension LogSource {
  /// As `prove` for one line, but with one query for all their hashes.
  package func prove(_ lines: [Bytes], in tree: TreeHead) async throws -> [Entry] {
    let claims = try lines.map { line in
      guard let entry = Entry(line: line[...]), (0..<tree.size).contains(entry.index) else {
        throw Tampering("a row of the log is not an entry")
      }
      let siblings = Proofs.inclusionRanges(of: entry.index, inTreeOf: tree.size).map(Subtree.covering)
      return (entry: entry, leaf: Merkle.leaf(line[...]), siblings: siblings)
    }
    let needed = Array(Set(claims.flatMap { $0.siblings.joined() }))
    let known = Dictionary(uniqueKeysWithValues: try await zip(needed, hashes(of: needed)))
    return try claims.map { entry, leaf, siblings in
      let path = siblings.map { Merkle.root(of: $0.compactMap { known[$0] }) }
      guard Proofs.verifyInclusion(of: leaf, at: entry.index, in: tree, proof: path) else {
        throw Tampering("entry \(entry.index), or one near it, is not what was signed")
      }
      return entry
    }
  }
}
