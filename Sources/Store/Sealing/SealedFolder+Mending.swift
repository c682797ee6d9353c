import AuditLog
import Basics
import Files

/// Reading a folder of which an old file is damaged or missing. The folder's last checkpoint vouches for every
/// entry before it, so they may come from anywhere: lines that lead to its root are the genuine ones.
extension SealedFolder {
  /// Those of the entries that a source has, by their index.
  typealias Spares = (Range<Int>) async throws -> [Int: Bytes]

  /// A view of the folder in which files in `workFolder` stand in for the damaged ones, which are left untouched.
  /// Nil if the spare lines do not make it whole.
  func mended(with spares: Spares, in workFolder: Path) async throws -> SealedFolder? {
    var tree = Frontier()
    var sound: [Segment] = []
    var parts = plan
    if let first = parts.first?.entries.lowerBound, first > 0 {
      parts.insert((Segment(in: path, sequence: 0, first: 0), 0..<first), at: 0)
    }
    for (segment, entries) in parts {
      var scan = SegmentScan(segment)
      if (try? scan.advance()) != nil, scan.start == tree, scan.end?.frontier.size ?? 0 >= entries.upperBound
      {
        var lines = SealedLines(self, from: entries.lowerBound)
        for _ in entries { tree.append(Merkle.leaf(try lines.next())) }
        sound.append(segment)
        continue
      }
      let standIn = Segment(in: workFolder, sequence: segment.sequence, first: segment.first)
      try standIn.path.remove()
      let file = try FileWriter(creating: standIn.path, mode: 0o600)
      // A backup may end inside the file, past the damage.
      let readable = segment.readableLines()
      for start in stride(from: entries.lowerBound, to: entries.upperBound, by: LogReader.pageSize) {
        let page = start..<min(entries.upperBound, start + LogReader.pageSize)
        let spare = try await spares(page)
        for index in page {
          guard let line = spare[index] ?? readable[index] else { return nil }
          tree.append(Merkle.leaf(line[...]))
          try file.write(line + [.newline])
        }
      }
      try file.sync()
      sound.append(standIn)
    }
    return tree == frontier ? SealedFolder(self, reading: sound) : nil
  }

  /// As many of these entries as can be read, unverified.
  func spareLines(_ range: Range<Int>) -> [Int: Bytes] {
    var lines = SealedLines(self, from: range.lowerBound)
    var found: [Int: Bytes] = [:]
    for index in range {
      guard let line = try? lines.next() else { break }
      found[index] = Bytes(line)
    }
    return found
  }
}

extension Segment {
  fileprivate func readableLines() -> [Int: Bytes] {
    var reader = try? LineReader(path)
    var found: [Int: Bytes] = [:]
    while let line = try? reader?.next() {
      if let index = Entry.index(of: line) { found[index] = Bytes(line) }
    }
    return found
  }
}

extension LogReader {
  /// Those of these entries that have a row, unverified.
  func spareLines(_ range: Range<Int>) async throws -> [Int: Bytes] {
    let rows = try await pool.run(
      """
      SELECT index, line FROM vitakyc.audit_entries
      WHERE index >= \(range.lowerBound) AND index < \(range.upperBound)
      """)
    return Dictionary(try rows.map { try ($0[0], $0[1]) }) { first, _ in first }
  }
}
