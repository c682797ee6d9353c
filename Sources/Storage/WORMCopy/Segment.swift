import AuditLog
import Basics
import Crypto
import Files
import JSON

/// One file of the WORM copy. Its first line gives the Merkle tree so far. Then come entries, verbatim, and
/// after each flush a line with the checkpoint that covers them. Whatever follows the last checkpoint is
/// ignored, so an interrupted write needs no repair, and no file is ever rewritten.
package struct Segment: Sendable, Equatable {
  package let path: Path
  /// Orders the files. After a restore, a later file can start at an earlier entry.
  package let sequence: Int
  package let first: Int

  private static let entryOpening = "{\"index\":".bytes

  package init(in folder: Path, sequence: Int, first: Int) {
    self.sequence = sequence
    self.first = first
    path = folder / "\(sequence.padded(to: 10))-\(first.padded(to: 12)).jsonl"
  }

  /// Nil if the file is not named like a segment.
  package init?(_ path: Path) {
    let numbers = path.name.dropLast(6).split(separator: "-").compactMap {
      $0.count < 18 ? Int(digits: $0) : nil
    }
    guard numbers.count == 2 else { return nil }
    self.init(in: path.parent, sequence: numbers[0], first: numbers[1])
    guard self.path == path else { return nil }
  }

  package static func opening(after tree: Frontier) -> Bytes {
    (["format": 1, "first": tree.size, "peaks": tree.peaks.map(\.base64)] as JSON).bytes + [.newline]
  }

  package static func flush(of lines: [Bytes], under checkpoint: Checkpoint) -> Bytes {
    (lines + [(["checkpoint": checkpoint.description] as JSON).bytes]).reduce(into: []) { flush, line in
      flush += line
      flush.append(.newline)
    }
  }

  package static func isEntry(_ line: ArraySlice<UInt8>) -> Bool { line.starts(with: entryOpening) }
}

/// How far a segment has been read and verified against its own checkpoints. Reading can resume as the file
/// grows.
package struct SegmentScan: Sendable {
  package let segment: Segment
  package private(set) var start: Frontier?
  /// Nil if the file holds no whole flush.
  package private(set) var end: WORMEnd?
  private var offset = 0

  package init(_ segment: Segment) { self.segment = segment }

  package mutating func advance() throws {
    var lines = try LineReader(segment.path, from: offset)
    var tree = end?.frontier ?? start
    var position = offset
    // A crash leaves a line with no end, or a run of zeros where a block was never written.
    while let line = try nextWholeLine(&lines), !line.contains(0) {
      position += line.count + 1
      if tree != nil, Segment.isEntry(line) {
        tree?.append(Merkle.leaf(line))
        continue
      }
      let json = (try? JSON(parsing: line)) ?? .null
      if let tree {
        guard let checkpoint = json["checkpoint"].string.flatMap({ Checkpoint($0.bytes) }),
          checkpoint.tree == TreeHead(tree)
        else { throw damaged(near: end?.frontier.size ?? segment.first) }
        end = WORMEnd(frontier: tree, checkpoint: checkpoint)
      } else {
        start = Frontier(size: segment.first, peaks: json["peaks"].strings.compactMap(Digest.init(base64:)))
        guard json["format"].integer == 1, json["first"].integer == segment.first, start != nil else {
          throw damaged(near: segment.first)
        }
        tree = start
      }
      offset = position
    }
  }

  private func nextWholeLine(_ lines: inout LineReader) throws -> ArraySlice<UInt8>? {
    do { return try lines.next() } catch is LineReader.Problem { return nil }
  }

  private func damaged(near index: Int) -> Tampering {
    Tampering("the sealed file \(segment.path) was altered, at or after entry \(index)", of: .wormCopy)
  }
}

/// The tree and the checkpoint at the end of a WORM copy.
package struct WORMEnd: Sendable {
  package let frontier: Frontier
  package let checkpoint: Checkpoint

  package init(frontier: Frontier, checkpoint: Checkpoint) {
    self.frontier = frontier
    self.checkpoint = checkpoint
  }
}
