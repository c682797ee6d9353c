import AuditLog
import Basics
import Crypto
import EventLoop
import Files

/// A file's lines with their leaf hashes. Hashing is most of a verification, so another thread does it a batch ahead.
struct HashedLines {
  struct Line: Sendable {
    let bytes: ArraySlice<UInt8>
    let leaf: Digest
  }

  private struct Batch: Sendable {
    var lines: [Line] = []
    /// What follows these lines: more of the file, its end, or the damage that was met.
    var rest: Result<NumberedLines?, any Error>

    init(from reader: NumberedLines) {
      var reader = reader
      var size = 0
      do {
        while size < 1 << 20, lines.count < 8192 {
          guard let line = try reader.next() else {
            rest = .success(nil)
            return
          }
          lines.append(Line(bytes: line, leaf: Merkle.leaf(line)))
          size += line.count
        }
        rest = .success(reader)
      } catch {
        rest = .failure(error)
      }
    }
  }

  private var lines: [Line] = []
  private var position = 0
  private var coming: Result<Background<Batch>?, any Error>
  /// That of the line last given, from 1.
  private(set) var number = 0

  init(_ file: Path) throws { coming = .success(Self.start(try NumberedLines(file))) }

  mutating func next() throws -> Line? {
    while position == lines.count {
      guard let batch = try coming.get()?.wait() else { return nil }
      lines = batch.lines
      position = 0
      coming = batch.rest.map { $0.map(Self.start) }
    }
    position += 1
    number += 1
    return lines[position - 1]
  }

  private static func start(_ reader: NumberedLines) -> Background<Batch> {
    Background { Batch(from: reader) }
  }
}
