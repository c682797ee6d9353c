// A thin, blocking wrapper of SQLite. `SQLiteFile` is one connection, with cached statements.
import Basics
import CSQLite
import Files

package struct SQLiteError: Error, CustomStringConvertible {
  package let description: String
  /// The file's content is at fault, and not the disk or its permissions.
  package let isDamage: Bool

  package init(_ description: String, isDamage: Bool) {
    self.description = description
    self.isDamage = isDamage
  }
}

/// One connection to an SQLite database. Every call blocks, and only one thread may use it at a time.
package final class SQLiteFile {
  package enum Value: Sendable {
    case integer(Int?)
    case text(String)
    case blob(Bytes)
  }

  /// Valid only during the call that gives it.
  package struct Row {
    fileprivate let statement: OpaquePointer?

    package func integer(_ column: Int32) -> Int? {
      sqlite3_column_type(statement, column) == SQLITE_NULL
        ? nil : Int(sqlite3_column_int64(statement, column))
    }

    package func bytes(_ column: Int32) -> Bytes {
      let start = sqlite3_column_blob(statement, column)
      return Bytes(UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column))))
    }
  }

  private let name: String
  private var handle: OpaquePointer?
  private var statements: [String: OpaquePointer] = [:]

  /// With no path, the database is a temporary file that has no name and ends with the connection.
  package init(_ path: Path?, isReadOnly: Bool = false) throws {
    name = path?.description ?? "a temporary database"
    let access = isReadOnly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE
    try check(sqlite3_open_v2(path?.description ?? "", &handle, access | SQLITE_OPEN_NOMUTEX, nil))
    sqlite3_busy_timeout(handle, 2000)
  }

  deinit {
    for statement in statements.values { sqlite3_finalize(statement) }
    sqlite3_close(handle)
  }

  package func run(script: String) throws { try check(sqlite3_exec(handle, script, nil, nil, nil)) }

  package func run(_ sql: String, _ values: Value...) throws { _ = try select(sql, values) { _ in } }

  package func select<Result>(_ sql: String, _ values: [Value] = [], read: (Row) throws -> Result) throws
    -> [Result]
  {
    let statement = try prepared(sql)
    defer { sqlite3_reset(statement) }
    for (position, value) in zip(Int32(1)..., values) { try check(bind(value, to: statement, at: position)) }
    var results: [Result] = []
    while case let code = sqlite3_step(statement), code != SQLITE_DONE {
      if code != SQLITE_ROW { try check(code) }
      results.append(try read(Row(statement: statement)))
    }
    return results
  }

  package func transaction<Result>(_ work: () throws -> Result) throws -> Result {
    try run("BEGIN")
    do {
      let result = try work()
      try run("COMMIT")
      return result
    } catch {
      try? run("ROLLBACK")
      throw error
    }
  }

  /// Replaces the content with a snapshot of another database, which may be in use.
  package func copy(from source: SQLiteFile) throws {
    guard let backup = sqlite3_backup_init(handle, "main", source.handle, "main") else {
      return try check(sqlite3_errcode(handle))
    }
    let code = sqlite3_backup_step(backup, -1)
    sqlite3_backup_finish(backup)
    if code != SQLITE_DONE { try check(code) }
  }

  private func prepared(_ sql: String) throws -> OpaquePointer? {
    if let known = statements[sql] { return known }
    var statement: OpaquePointer?
    try check(sqlite3_prepare_v2(handle, sql, -1, &statement, nil))
    statements[sql] = statement
    return statement
  }

  private func bind(_ value: Value, to statement: OpaquePointer?, at position: Int32) -> Int32 {
    // SQLITE_TRANSIENT, a macro that Swift cannot import: SQLite copies the bytes.
    let copying = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
    return switch value {
    case .integer(nil): sqlite3_bind_null(statement, position)
    case .integer(let number?): sqlite3_bind_int64(statement, position, Int64(number))
    case .text(let text): sqlite3_bind_text(statement, position, text, Int32(text.utf8.count), copying)
    case .blob(let bytes): sqlite3_bind_blob(statement, position, bytes, Int32(bytes.count), copying)
    }
  }

  private func check(_ code: Int32) throws {
    guard code != SQLITE_OK else { return }
    // The statements are fixed, so a plain error means that the file's tables are not the expected ones.
    throw SQLiteError(
      "cannot use \(name): \(String(cString: sqlite3_errstr(code)))",
      isDamage: [SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR].contains(code))
  }
}
