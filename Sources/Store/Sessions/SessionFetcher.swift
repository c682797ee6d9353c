import Basics
import Crypto
import EventLoop
import Postgres

/// Asks the database for sessions. Those that wait on one loop go out as one query.
struct SessionFetcher: Sendable {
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
        "SELECT \(SessionRow.columns), xmin FROM vitakyc.sessions WHERE id = ANY(\(array: ids))")
      let found = Dictionary(try rows.map { (try $0[0] as String, $0) }) { first, _ in first }
      return ids.map { found[$0] }
    }
  }

  func fetch(_ id: String) async throws -> StoredSession? {
    if let known = opened.known(id), try await stamps.submit(id) == known.stamp { return known.stored }
    return try await rows.submit(id).map {
      try opened.open(SessionRow($0), writtenBy: $0[SessionRow.columnCount])
    }
  }
}

extension RowStamp {
  fileprivate init(_ bytes: Bytes) {
    self.init(
      mac: Digest(bytes: bytes.dropLast(4)),
      transaction: Int(Int32(truncatingIfNeeded: bytes.suffix(4).bigEndianValue)))
  }
}
