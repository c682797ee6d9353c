import AuditLog
import Basics
import JSON
import Postgres

/// Searches of the log by its index columns. Those are not signed, so a caller must prove each line that it
/// uses.
extension LogReader {
  /// Newest first. A `type` that ends in a dot matches every type with that prefix.
  package func lines(in range: Range<Int>, type: String?, actor: String?, session: String?, limit: Int)
    async throws -> [Bytes]
  {
    let conditions: [SQL?] = [
      session.map { "session = \($0)" },
      type.map { $0.hasSuffix(".") ? "starts_with(type, \($0))" : "type = \($0)" },
      actor.map { "strpos(line, \("\"actor\":\($0.json.bytes.text)" as String)) > 0" },
    ]
    return try await pool.run(
      """
      SELECT line FROM vitakyc.audit_entries
      WHERE index >= \(range.lowerBound) AND index < \(range.upperBound) \(SQL.each(conditions))
      ORDER BY index DESC LIMIT \(limit)
      """
    ).map { try $0[0] }
  }

  /// Up to `limit` of a session's lines, of which the oldest of the `routine` types are left out first.
  package func lines(ofSession id: String, sparing routine: [EntryType], limit: Int) async throws
    -> (lines: [Bytes], omitted: Int)
  {
    let rows = try await pool.run(
      """
      SELECT line, count(*) OVER () FROM vitakyc.audit_entries WHERE session = \(id)
      ORDER BY type = ANY(\(array: routine.map(\.rawValue))), index DESC LIMIT \(limit)
      """)
    return (try rows.map { try $0[0] }, (try rows.first?[1] ?? 0) - rows.count)
  }

  package func lastLine(ofType type: EntryType, inSession id: String) async throws -> Bytes? {
    try await lines(where: "session = \(id) AND type = \(type.rawValue)").last
  }

  /// A row of the log, with its index columns.
  package struct FiledLine: Sendable {
    package let index: Int
    package let line: Bytes
    package let type: String?
    package let session: String?
  }

  /// One page of rows, exactly as they are stored.
  package func filedLines(from start: Int, below size: Int) async throws -> [FiledLine] {
    try await pool.run(
      """
      SELECT index, line, type, session FROM vitakyc.audit_entries
      WHERE index >= \(start) AND index < \(size) ORDER BY index LIMIT \(Self.pageSize)
      """
    ).map { try FiledLine(index: $0[0], line: $0[1] ?? [], type: $0[2], session: $0[3]) }
  }
}
