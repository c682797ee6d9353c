import Basics
import Crypto
import EventLoop
import Ledger
import Postgres

/// Fetches sessions from the database. The reads that are waiting on one event loop go out as one query.
struct SessionFetcher: Sendable {
  /// A row with a valid MAC, which may still be an older version.
  struct Fetched {
    var stored: StoredSession?
    /// The last entry that the database files under the session. It is not signed, so it is only a hint.
    var newestEntry: Int?
    /// The transaction that wrote the row; nil if the session came from memory.
    fileprivate var transaction: Int?
  }

  private let opened: OpenedRows
  private let stamps: Batcher<String, RowStamp?>
  private let rows: Batcher<String, Row?>

  init(pool: Pool, opened: OpenedRows, on loop: EventLoop) {
    self.opened = opened
    stamps = Batcher(on: loop, batchSize: 256, capacity: 4096) { ids in
      // A MAC covers its row's id, so answers out of order could only fail to match.
      let found = try await pool.run(
        """
        SELECT (SELECT mac || xidsend(xmin) FROM vitakyc.sessions WHERE id = wanted.id)
        FROM (SELECT \(column: ids)) AS wanted (id)
        """)
      guard found.count == ids.count else { throw DatabaseError("the database left out some of its answers") }
      return try found.indices.map { try (found[$0][0] as Bytes?).map(RowStamp.init) }
    }
    rows = Batcher(on: loop, batchSize: 256, capacity: 4096) { ids in
      let rows = try await pool.run(
        """
        SELECT \(SessionRow.columns), xmin, (SELECT max(index) FROM vitakyc.audit_entries WHERE session = id)
        FROM vitakyc.sessions WHERE id = ANY(\(array: ids))
        """)
      let found = Dictionary(try rows.map { (try $0[0] as String, $0) }) { first, _ in first }
      return ids.map { found[$0] }
    }
  }

  func fetch(_ id: String) async throws -> Fetched {
    if let known = opened.known(id), try await stamps.submit(id) == known.stamp {
      return Fetched(stored: known.stored, newestEntry: known.stored.lastEntry)
    }
    guard let row = try await rows.submit(id) else { return Fetched() }
    return try Fetched(
      stored: StoredSession(SessionRow(row), keys: opened.keys), newestEntry: row[SessionRow.columnCount + 1],
      transaction: row[SessionRow.columnCount])
  }

  /// Caches a row that was verified to be the latest, so that a change can start from it without another read.
  func keep(_ fetched: Fetched) -> StoredSession? {
    guard let stored = fetched.stored, let transaction = fetched.transaction else { return fetched.stored }
    return opened.remember(stored, writtenBy: transaction)
  }
}

extension RowStamp {
  fileprivate init(_ bytes: Bytes) {
    self.init(
      mac: Digest(bytes: bytes.dropLast(4)),
      transaction: Int(Int32(truncatingIfNeeded: bytes.suffix(4).bigEndianValue)))
  }
}
