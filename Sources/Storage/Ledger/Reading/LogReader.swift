import AuditLog
import Basics
import Crypto
import Postgres

/// The log as the database gives it.
package struct LogReader: LogSource {
  /// Subtrees are stored at every fourth level: one more row for 15 entries, and at most 8 rows for any hash.
  static let levelStride = 4

  package static let pageSize = 4096

  package let pool: Pool

  package init(pool: Pool) {
    self.pool = pool
  }

  package static func isStored(_ subtree: Subtree) -> Bool { subtree.level.isMultiple(of: levelStride) }

  package static let lastIndex: SQL = "(SELECT coalesce(max(index), -1) FROM vitakyc.audit_entries)"
  package static let leaf: SQL = "sha256(decode('00', 'hex') || convert_to(line, 'UTF8'))"

  package func lines(ofType type: EntryType, below size: Int) async throws -> [Bytes] {
    try await lines(where: "type = \(type.rawValue) AND session IS NULL AND index < \(size)")
  }

  package func lines(ofSession session: String, below size: Int) async throws -> [Bytes] {
    try await lines(where: "session = \(session) AND index < \(size)")
  }

  package func lines(where condition: SQL) async throws -> [Bytes] {
    try await pool.run("SELECT line FROM vitakyc.audit_entries WHERE \(condition) ORDER BY index").map {
      try $0[0]
    }
  }

  /// The lines of these entries. Throws if one is missing.
  package func lines(_ range: Range<Int>) async throws -> [Bytes] {
    let rows = try await pool.run(
      """
      SELECT index, line FROM vitakyc.audit_entries
      WHERE index >= \(range.lowerBound) AND index < \(range.upperBound) ORDER BY index
      """)
    return try range.enumerated().map { position, index in
      guard position < rows.count, try rows[position][0] == index else { throw Self.missing(index) }
      return try rows[position][1]
    }
  }

  package func forEachLine(in range: Range<Int>, _ use: (Int, Bytes) async throws -> Void) async throws {
    for start in stride(from: range.lowerBound, to: range.upperBound, by: Self.pageSize) {
      let page = start..<min(start + Self.pageSize, range.upperBound)
      for (index, line) in try await zip(page, lines(page)) { try await use(index, line) }
    }
  }

  package func hashes(of subtrees: [Subtree]) async throws -> [Digest] {
    let parts = subtrees.map(Self.storedParts)
    let leaves = parts.joined().filter { $0.level == 0 }
    let inner = parts.joined().filter { $0.level > 0 }
    let rows = try await pool.run(
      """
      SELECT 0::bigint, index, \(Self.leaf)
      FROM vitakyc.audit_entries WHERE index = ANY(\(array: leaves.map(\.index)))
      UNION ALL
      SELECT level, index, hash FROM vitakyc.audit_subtrees
      JOIN unnest(\(array: inner.map(\.level)), \(array: inner.map(\.index))) AS wanted (level, index)
        USING (level, index)
      """)
    var stored: [Subtree: Digest] = [:]
    for row in rows { try stored[Subtree(level: row[0], index: row[1])] = Digest(bytes: row[2] as Bytes) }
    return try parts.map { parts in
      var tree = Frontier()
      for part in parts {
        guard let hash = stored[part] else {
          throw part.level == 0
            ? Self.missing(part.index)
            : Tampering(
              "the hash over entries \(part.leaves.lowerBound) to \(part.leaves.upperBound - 1) is missing")
        }
        tree.append(hash)
      }
      return tree.root
    }
  }

  private static func storedParts(of subtree: Subtree) -> [Subtree] {
    let depth = subtree.level % levelStride
    return (0..<1 << depth).map { Subtree(level: subtree.level - depth, index: subtree.index << depth + $0) }
  }

  private static func missing(_ index: Int) -> Tampering {
    Tampering("entry \(index) is missing from the database")
  }
}
