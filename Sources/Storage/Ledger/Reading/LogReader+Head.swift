import AuditLog
import Basics
import Crypto
import Keys
import Postgres
import Schema

/// A head that has been verified, and whether our clock agreed with the database's when it was read.
package struct HeadReading {
  package let head: LogHead
  let clockAgrees: Bool
}

/// Reading the head, and verifying it against what is already known.
extension LogReader {
  /// Up to this many new entries have their hashes fetched with the head: a few batches from other appliances.
  private static let nearby = 1024

  /// The verified head, and from the same snapshot the last row's index and whether our clock is right.
  package func head(keys: Keyring) async throws -> (head: LogHead, lastIndex: Int, clockAgrees: Bool) {
    let row = try await headRow(withLeavesFrom: nil)
    return try (LogHead(row, keys: keys, known: nil), row[LogHead.columnCount], row[LogHead.columnCount + 1])
  }

  /// The head, with only its signature and MAC verified.
  package func head(keys: Keyring, known: LogHead?) async throws -> LogHead {
    try await LogHead(headRow(withLeavesFrom: nil), keys: keys, known: known)
  }

  /// The head, verified to cover every row, and to extend both the WORM copy and the last head seen (or to come
  /// from a restore that abandoned them). Take both values before the call, or a slow read could look like a
  /// rollback.
  package func head(keys: Keyring, extending archived: Frontier?, after known: LogHead?) async throws
    -> HeadReading
  {
    let row = try await headRow(withLeavesFrom: known?.size)
    let rest = LogHead.columnCount
    let head: LogHead = try LogHead(row, keys: keys, known: known)
    let lastIndex: Int = try row[rest]
    guard lastIndex == head.size - 1 else {
      throw Tampering(
        "the log's head is signed for \(head.size) entries, but its last row is entry \(lastIndex)")
    }
    if let archived { try await require(head, toExtend: archived, that: "were sealed") }
    if let seen = known?.frontier {
      var grown = seen
      for leaf in Digest.list(try row[rest + 4] ?? []) { grown.append(leaf) }
      if grown != head.frontier { try await require(head, toExtend: seen, that: "were last seen") }
    }
    return try HeadReading(head: head, clockAgrees: row[rest + 1])
  }

  private func require(_ head: LogHead, toExtend earlier: Frontier, that place: String) async throws {
    guard try await !does(head.frontier, extend: earlier),
      try await fork(from: earlier, in: head.frontier) == nil
    else { return }
    let fault = head.size < earlier.size ? "was rolled back to \(head.size) entries" : "was rewritten"
    throw Tampering("the log \(fault), and no longer extends the \(earlier.size) that \(place)")
  }

  /// Fetching the new leaves with the head saves a second round trip, which could be made under the head's
  /// lock.
  private func headRow(withLeavesFrom size: Int?) async throws -> Row {
    let row = try await pool.withConnection { connection in
      let row = try await connection.run(
        """
        SELECT \(LogHead.columns), last, \(PostgresLog.clockAgrees(with: .now)),
          current_setting('transaction_read_only') = 'on', (SELECT max(readable_from) FROM vitakyc.migrations),
          CASE WHEN last - \(size) BETWEEN 0 AND \(Self.nearby) THEN (
            SELECT string_agg(\(Self.leaf), '' ORDER BY index) FROM vitakyc.audit_entries WHERE index >= \(size)) END
        FROM vitakyc.audit_head, \(Self.lastIndex) AS entries (last) WHERE only_row
        """
      ).first
      // A standby may lag, so its shorter log says nothing of a rollback.
      if try row?[LogHead.columnCount + 2] == true { throw connection.spoil("the database is read-only") }
      if try row?[LogHead.columnCount + 3] ?? 0 > Migrations.latest {
        throw connection.spoil("the schema is now too new for this program")
      }
      return row
    }
    guard let row else { throw Tampering("the log's head is missing from the database") }
    return row
  }
}
