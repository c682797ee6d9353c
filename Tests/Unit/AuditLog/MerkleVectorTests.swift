import AuditLog
import Basics
import Crypto
import JSON
import Testing

@Suite(.needsVectors) struct MerkleVectorTests {
  private func raw(_ value: JSON) throws -> Bytes {
    try #require(value.string.flatMap(Base64.decodeAnySpelling))
  }

  /// Nil if one of them is not the size of a hash.
  private func hashes(_ values: [JSON]) throws -> [Digest]? {
    let hashes = try values.map(raw).compactMap { Digest(bytes: $0) }
    return hashes.count == values.count ? hashes : nil
  }

  @Test func referenceTree() throws {
    let vector = try Vectors.json("merkle/rfc6962-tree.json")
    let leaves = vector["leaf_inputs_hex"].strings.compactMap { Bytes(hex: $0) }.map { Merkle.leaf($0[...]) }
    #expect(leaves.count == 8)
    #expect(leaves.map(\.hex) == vector["leaf_hashes_hex"].strings)
    var tree = Frontier()
    var roots = [tree.root.hex]
    for leaf in leaves {
      tree.append(leaf)
      roots.append(tree.root.hex)
    }
    #expect(roots == vector["roots_hex_by_size"].strings)
  }

  @Test func inclusionProofs() throws {
    let cases = try #require(Vectors.json("merkle/inclusion.json").array)
    #expect(cases.count == 98)
    for item in cases {
      // The vectors write an index of -1 as an unsigned number.
      let index = item["leafIdx"].integer ?? -1
      let size = try item["treeSize"].asInteger(in: 0...1000)
      let verifies = try hashes([item["leafHash"], item["root"]] + (item["proof"].array ?? [])).map {
        Proofs.verifyInclusion(
          of: $0[0], at: index, in: TreeHead(size: size, root: $0[1]), proof: Array($0[2...]))
      }
      #expect((verifies != true) == item["wantErr"].bool, "\(item["file"])")
    }
  }

  @Test func consistencyProofs() throws {
    // Where only equality matters the vectors put words in place of a root, so the words' hash stands in.
    func head(_ item: JSON, _ number: Int) throws -> TreeHead {
      let root = try raw(item["root\(number)"])
      let size = try item["size\(number)"].asInteger(in: 0...1000)
      return TreeHead(size: size, root: Digest(bytes: root) ?? .sha256(root))
    }
    let cases = try #require(Vectors.json("merkle/consistency.json").array)
    #expect(cases.count == 98)
    let disagreements = try cases.filter { item in
      let verifies = try hashes(item["proof"].array ?? []).map {
        try Proofs.verifyConsistency(of: head(item, 1), with: head(item, 2), proof: $0)
      }
      return (verifies == true) == item["wantErr"].bool
    }
    // Their library refuses to start from the empty tree. Every log extends it, and ours starts there.
    #expect(disagreements.map { $0["desc"].string } == ["size1 is zero and size2 is not zero"])
  }

  @Test func noteOfTheSpecification() throws {
    let bytes = try Vectors.bytes("merkle/c2sp-example.note")
    let written = "merkle/c2sp-example.vkey"
    let key = try #require(VerifierKey(try Vectors.text(written)))
    let note = try #require(SignedNote(bytes))
    #expect(note.isSigned(by: key))
    #expect(note.lines == ["This is an example message."])
    #expect(note.description.bytes == bytes)
    #expect(try key.description == Vectors.text(written).trimmed)
    #expect(Checkpoint(bytes) == nil)
  }

  private func checkpoint(_ name: String, of log: String) throws -> Checkpoint {
    let key = try #require(VerifierKey(try Vectors.text("merkle/\(log)/log.vkey")))
    let checkpoint = try #require(Checkpoint(try Vectors.bytes("merkle/\(log)/\(name)")))
    #expect(checkpoint.isSigned(by: key))
    return checkpoint
  }

  /// An entry bundle puts two bytes of length before each entry.
  private func tesseraLeaves(_ size: Int) throws -> [Digest] {
    var rest = try Vectors.bytes("merkle/tessera-log/tile/entries/000.p/\(size)")[...]
    var leaves: [Digest] = []
    while !rest.isEmpty {
      let length = rest.prefix(2).bigEndianValue
      leaves.append(Merkle.leaf(rest.dropFirst(2).prefix(length)))
      rest = rest.dropFirst(2 + length)
    }
    return leaves
  }

  @Test(arguments: [("checkpoint.7", 7), ("checkpoint", 15)])
  func tesseraTilesGiveTheirCheckpoint(name: String, size: Int) throws {
    let leaves = try tesseraLeaves(size)
    #expect(try leaves.flatMap(\.bytes) == Vectors.bytes("merkle/tessera-log/tile/0/000.p/\(size)"))
    #expect(try checkpoint(name, of: "tessera-log").tree == TreeHead(Frontier(of: leaves)))
  }

  @Test func tesseraCheckpointsExtendEachOther() throws {
    let heads = try ["checkpoint.0", "checkpoint.7", "checkpoint"].map {
      try checkpoint($0, of: "tessera-log").tree
    }
    let leaves = try tesseraLeaves(15)
    let proof = Proofs.consistencyRanges(from: 7, to: 15).map { Frontier(of: leaves[$0]).root }
    #expect(heads[0] == TreeHead(Frontier()))
    #expect(Proofs.verifyConsistency(of: heads[0], with: heads[1], proof: []))
    #expect(Proofs.verifyConsistency(of: heads[1], with: heads[2], proof: proof))
  }

  @Test func rekorProof() throws {
    let signed = try checkpoint("checkpoint", of: "rekor-v2-staging")
    let file = try Vectors.text("merkle/rekor-v2-staging/leaf.tlog-proof")
    let lines = file.split(separator: "\n", omittingEmptySubsequences: false).prefix { !$0.isEmpty }
    let proof = lines.dropFirst(2).compactMap { Digest(base64: $0) }
    let leaf = Merkle.leaf(try Vectors.bytes("merkle/rekor-v2-staging/leaf.bin")[...])
    #expect(lines[1] == "index 645" && file.hasSuffix(signed.description))
    #expect(Proofs.verifyInclusion(of: leaf, at: 645, in: signed.tree, proof: proof))
    #expect(!Proofs.verifyInclusion(of: leaf, at: 644, in: signed.tree, proof: proof))

    let stranger = try #require(VerifierKey(try Vectors.text("merkle/tessera-log/log.vkey")))
    #expect(!signed.isSigned(by: stranger))
  }
}

extension Frontier {
  init(of leaves: some Sequence<Digest>) {
    self.init()
    for leaf in leaves { append(leaf) }
  }
}
