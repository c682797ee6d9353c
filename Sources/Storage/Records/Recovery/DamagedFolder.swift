import AuditLog
import Basics
import Files
import JSON
import Keys
import Ledger
import WORMCopy

/// A WORM folder with a damaged or missing file. Its last checkpoint commits to every entry before it, so the
/// missing lines may come from any source: those that lead to its root are genuine.
struct DamagedFolder {
  /// Returns the lines that some other source has in this range, unverified, by index.
  typealias Spares = (Range<Int>) async throws -> [Int: Bytes]

  let path: Path
  let checkpoint: Checkpoint
  private let plan: [(segment: Segment, entries: Range<Int>)]
  private let keys: Keyring

  /// Nil unless the last flush ends in a checkpoint under one of our keys.
  init?(_ path: Path, keys: Keyring) {
    var segments = (try? WORMFolder.segments(in: path)) ?? []
    var closing: JSON?
    while let last = segments.last {
      closing = last.lastClosingLine()
      guard closing == nil else { break }
      segments.removeLast()
    }
    guard let checkpoint = closing?["checkpoint"].string.flatMap({ Checkpoint($0.bytes) }),
      keys.signer(of: checkpoint) != nil
    else { return nil }
    self.path = path
    self.checkpoint = checkpoint
    self.keys = keys
    // The first file may be missing too.
    plan = WORMFolder.plan(
      of: [Segment(in: path, sequence: 0, first: 0)] + segments, size: checkpoint.tree.size)
  }

  /// A view of the folder in which files in `workFolder` replace the damaged ones, which are left untouched.
  /// Nil if the spare lines are not enough.
  func mended(with spares: Spares, in workFolder: Path) async throws -> WORMFolder? {
    var tree = Frontier()
    var sound: [Segment] = []
    for (segment, entries) in plan {
      var scan = SegmentScan(segment)
      if (try? scan.advance()) != nil, scan.start == tree, let end = scan.end?.frontier,
        end.size == entries.upperBound
      {
        tree = end
        sound.append(segment)
        continue
      }
      let standIn = Segment(in: workFolder, sequence: segment.sequence, first: segment.first)
      try standIn.path.remove()
      let file = try FileWriter(creating: standIn.path, mode: 0o600)
      try file.write(Segment.opening(after: tree))
      // A backup may end inside the file, past the damage.
      let readable = segment.readableEntries(in: entries)
      for start in stride(from: entries.lowerBound, to: entries.upperBound, by: LogReader.pageSize) {
        let page = start..<min(entries.upperBound, start + LogReader.pageSize)
        let spare = try await spares(page)
        for index in page {
          guard let line = spare[index] ?? readable[index] else { return nil }
          tree.append(Merkle.leaf(line[...]))
          try file.write(line + [.newline])
        }
      }
      if tree.size == checkpoint.tree.size { try file.write(Segment.flush(of: [], under: checkpoint)) }
      try file.sync()
      sound.append(standIn)
    }
    return TreeHead(tree) == checkpoint.tree ? try WORMFolder(path, reading: sound, keys: keys) : nil
  }

  func spareLines(_ range: Range<Int>) -> [Int: Bytes] {
    plan.filter { $0.entries.overlaps(range) }.reduce(into: [:]) { found, part in
      found.merge(part.segment.readableEntries(in: part.entries.clamped(to: range))) { first, _ in first }
    }
  }
}

extension Segment {
  fileprivate func readableEntries(in range: Range<Int>) -> [Int: Bytes] {
    var reader = try? LineReader(path)
    var found: [Int: Bytes] = [:]
    while let line = try? reader?.next() {
      if let index = Entry.index(of: line), range.contains(index) { found[index] = Bytes(line) }
    }
    return found
  }

  /// The line that ends the last flush, or null if that is not JSON. Nil if the file has no whole flush.
  fileprivate func lastClosingLine() -> JSON? {
    var reader = try? LineReader(path)
    _ = try? reader?.next()
    var closing: ArraySlice<UInt8>?
    while let line = try? reader?.next() {
      // A crash leaves zeros where a block was never written.
      if !Segment.isEntry(line), !line.contains(0) { closing = line }
    }
    return closing.map { (try? JSON(parsing: $0)) ?? .null }
  }
}

extension LogReader {
  func spareLines(_ range: Range<Int>) async throws -> [Int: Bytes] {
    let rows = try await pool.run(
      """
      SELECT index, line FROM vitakyc.audit_entries
      WHERE index >= \(range.lowerBound) AND index < \(range.upperBound)
      """)
    return Dictionary(try rows.map { try ($0[0], $0[1]) }) { first, _ in first }
  }
}
