import Basics
import EventLoop
import Files

/// A file's lines in order, each with what `prepare` made of it. Hashing and parsing lines are most of a
/// verification, so every core does that to a batch ahead of the reader.
package struct PreparedLines<Value: Sendable> {
  package typealias Line = (bytes: ArraySlice<UInt8>, value: Value)

  private static var batchBytes: Int { 256 << 10 }
  private static var batchLines: Int { 4096 }
  /// A forged line can take a hundred times its size to parse, so from one this long, batches go one at a time.
  private static var suspectLength: Int { 64 << 10 }

  private let prepare: @Sendable (ArraySlice<UInt8>) -> Value
  private var mostAhead = min(EventLoop.availableCores + 1, 8)
  /// Nil at the end of the file. Damage is thrown only after the lines before it have been given.
  private var reader: Result<NumberedLines, any Error>?
  private var ahead: [Background<[Line]>] = []
  private var lines: [Line] = []
  private var position = 0
  /// That of the line last given, from 1.
  package private(set) var number = 0

  package init(_ file: Path, prepare: @escaping @Sendable (ArraySlice<UInt8>) -> Value) throws {
    reader = .success(try NumberedLines(file))
    self.prepare = prepare
  }

  package mutating func next() throws -> Line? {
    while position == lines.count {
      while ahead.count < mostAhead, case .success(let rest) = reader { startBatch(from: rest) }
      guard !ahead.isEmpty else {
        _ = try reader?.get()
        return nil
      }
      lines = ahead.removeFirst().wait()
      position = 0
    }
    position += 1
    number += 1
    return lines[position - 1]
  }

  private mutating func startBatch(from start: NumberedLines) {
    var rest = start
    var batch: [ArraySlice<UInt8>] = []
    var size = 0
    do {
      while size < Self.batchBytes, batch.count < Self.batchLines, let line = try rest.next() {
        batch.append(line)
        size += line.count
        if line.count > Self.suspectLength { mostAhead = 1 }
      }
      reader = batch.isEmpty ? nil : .success(rest)
    } catch {
      reader = .failure(error)
    }
    guard !batch.isEmpty else { return }
    ahead.append(Background { [batch, prepare] in batch.map { ($0, prepare($0)) } })
  }
}
