import AuditLog
import Basics
import Crypto
import Files
import SQLite

/// The SQL of the index, over one connection. Every call blocks on the disk.
struct IndexTables {
  /// A session whose blind indexes must be read again from its row, as of this entry or a later one.
  typealias Due = (id: String, entry: Int)

  private static let schema = """
    CREATE TABLE IF NOT EXISTS tree (only_row INTEGER PRIMARY KEY, size INTEGER, peaks BLOB);
    CREATE TABLE IF NOT EXISTS sessions (
      id TEXT PRIMARY KEY, last_entry INTEGER, state INTEGER, hold_entry INTEGER, checksum INTEGER) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS holds ON sessions (hold_entry) WHERE hold_entry IS NOT NULL;
    CREATE TABLE IF NOT EXISTS due (id TEXT PRIMARY KEY, entry INTEGER, retry_at INTEGER) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS retries ON due (retry_at);
    -- A case's number stands for its id in the largest table. Its digests are repeated to remove them by.
    CREATE TABLE IF NOT EXISTS cases (
      number INTEGER PRIMARY KEY, id TEXT UNIQUE, owner INTEGER, gravity INTEGER, digests BLOB);
    CREATE TABLE IF NOT EXISTS digests (
      digest INTEGER, opened_at INTEGER, number INTEGER, PRIMARY KEY (digest, opened_at, number)) WITHOUT ROWID;
    """

  private let file: SQLiteFile

  /// The daemon's own file. A crash may lose the last commits, which are then read from the log again.
  init(writing path: Path) throws {
    file = try SQLiteFile(path)
    try file.run(
      script: """
        PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;
        PRAGMA journal_size_limit = 8000000; PRAGMA cache_size = -8000; \(Self.schema)
        """)
  }

  init(reading path: Path) throws { file = try SQLiteFile(path, isReadOnly: true) }

  /// A temporary index, which starts as a copy of another or else empty.
  init(copying path: Path?) throws {
    file = try SQLiteFile(nil)
    if let path { try file.copy(from: SQLiteFile(path, isReadOnly: true)) }
    try file.run(script: Self.schema)
  }

  /// The part of the log that has been read.
  func tree() throws -> Frontier {
    try file.select("SELECT size, peaks FROM tree") { row in
      guard let tree = Frontier(size: row.integer(0) ?? -1, peaks: Digest.list(row.bytes(1))) else {
        throw SQLiteError("its tree is not one", isDamage: true)
      }
      return tree
    }.first ?? Frontier()
  }

  func record(of id: String) throws -> IndexRecord? {
    let sql = "SELECT last_entry, state, hold_entry, checksum FROM sessions WHERE id = ?"
    return try file.select(sql, [.text(id)]) { row in
      guard let last = row.integer(0), let state = row.integer(1).flatMap(IndexRecord.State.init),
        case let record = IndexRecord(lastEntry: last, state: state, holdEntry: row.integer(2)),
        row.integer(3) == Self.checksum(of: record, id: id)
      else { throw SQLiteError("the record of session \(id) fails its checksum", isDamage: true) }
      return record
    }.first
  }

  /// Returns the records that changed. `tree` ends with the entries that `changes` come from.
  func add(_ changes: [SessionChange], upTo tree: Frontier) throws -> [String: IndexRecord] {
    try file.transaction {
      var records: [String: IndexRecord] = [:]
      var due: [String: Int] = [:]
      for change in changes {
        let earlier = try records[change.session] ?? record(of: change.session)
        records[change.session] = IndexRecord(change, after: earlier)
        if change.mayChangeDigests { due[change.session] = change.index }
      }
      for (id, record) in records {
        try file.run(
          "REPLACE INTO sessions VALUES (?, ?, ?, ?, ?)", .text(id), .integer(record.lastEntry),
          .integer(record.state.rawValue), .integer(record.holdEntry),
          .integer(Self.checksum(of: record, id: id)))
      }
      for (id, entry) in due { try file.run("REPLACE INTO due VALUES (?, ?, 0)", .text(id), .integer(entry)) }
      try file.run(
        "REPLACE INTO tree VALUES (1, ?, ?)", .integer(tree.size), .blob(tree.peaks.flatMap(\.bytes)))
      return records
    }
  }

  func ids(after id: String, through last: String?, limit: Int) throws -> [String] {
    // An id is made of letters, digits, "_" and "-", which all come before "~".
    try file.select(
      "SELECT id FROM sessions WHERE id > ? AND id <= ? ORDER BY id LIMIT ?",
      [.text(id), .text(last ?? "~"), .integer(limit)]
    ) { $0.bytes(0).text }
  }

  func holds(below entry: Int, limit: Int) throws -> [(id: String, entry: Int)] {
    try file.select(
      "SELECT id, hold_entry FROM sessions WHERE hold_entry < ? ORDER BY hold_entry DESC LIMIT ?",
      [.integer(entry), .integer(limit)]
    ) { ($0.bytes(0).text, $0.integer(1) ?? 0) }
  }

  func due(at time: Timestamp, limit: Int) throws -> [Due] {
    try file.select(
      "SELECT id, entry FROM due WHERE retry_at <= ? LIMIT ?", [.integer(time.milliseconds), .integer(limit)]
    ) { ($0.bytes(0).text, $0.integer(1) ?? 0) }
  }

  /// Stores each session's digests. Nil means that the row was unreadable: it keeps its old digests and is
  /// tried again.
  func settle(_ outcomes: [(due: Due, digests: CaseDigests?)], retryingAt retry: Timestamp) throws {
    try file.transaction {
      for (due, digests) in outcomes {
        guard let digests else {
          try file.run(
            "UPDATE due SET retry_at = ? WHERE id = ? AND entry = ?", .integer(retry.milliseconds),
            .text(due.id), .integer(due.entry))
          continue
        }
        try replaceDigests(of: due.id, with: digests)
        try file.run("DELETE FROM due WHERE id = ? AND entry = ?", .text(due.id), .integer(due.entry))
      }
    }
    // An erased case's digests must not stay in the write-ahead log.
    if outcomes.contains(where: { $0.digests?.isErased == true }) {
      try file.run(script: "PRAGMA wal_checkpoint(TRUNCATE)")
    }
  }

  /// The riskiest of the latest thousand cases that have this digest, leaving out one owner's.
  func bearers(of digest: Int, exceptOwner owner: Int?, limit: Int) throws -> [String] {
    try file.select(
      """
      SELECT id FROM (SELECT number, opened_at FROM digests WHERE digest = ? ORDER BY opened_at DESC LIMIT 1000)
      CROSS JOIN cases USING (number) WHERE owner IS NOT ? ORDER BY gravity DESC, opened_at DESC LIMIT ?
      """, [.integer(digest), .integer(owner), .integer(limit)]
    ) { $0.bytes(0).text }
  }

  private func replaceDigests(of id: String, with new: CaseDigests) throws {
    var packed = Bytes()
    for digest in new.digests { packed.append(bigEndian: digest) }
    let earlier = try file.select("SELECT number, digests FROM cases WHERE id = ?", [.text(id)]) {
      (number: $0.integer(0), packed: $0.bytes(1))
    }.first
    guard earlier?.packed ?? [] != packed else {
      return try file.run("UPDATE cases SET gravity = ? WHERE id = ?", .integer(new.gravity), .text(id))
    }
    if let earlier {
      for start in stride(from: 0, to: earlier.packed.count, by: 8) {
        try file.run(
          "DELETE FROM digests WHERE digest = ? AND number = ?",
          .integer(earlier.packed[start...].prefix(8).bigEndianValue), .integer(earlier.number))
      }
      try file.run("DELETE FROM cases WHERE id = ?", .text(id))
    }
    guard !packed.isEmpty else { return }
    let number = try file.select(
      "INSERT INTO cases (id, owner, gravity, digests) VALUES (?, ?, ?, ?) RETURNING number",
      [.text(id), .integer(new.owner), .integer(new.gravity), .blob(packed)]
    ) { $0.integer(0) }[0]
    for digest in new.digests {
      try file.run(
        "REPLACE INTO digests VALUES (?, ?, ?)", .integer(digest), .integer(new.openedAt), .integer(number))
    }
  }

  /// SQLite detects damage to its own structure but not to a value, so each record has a checksum.
  private static func checksum(of record: IndexRecord, id: String) -> Int {
    let fields = Framed(id).adding(record.lastEntry).adding(record.state.rawValue).adding(
      record.holdEntry ?? -1)
    return Digest.sha256(fields.bytes).bytes.prefix(4).bigEndianValue
  }
}
