import CLibpq

/// Why a statement gave no answer. It holds PostgreSQL's primary message but never its detail, which quotes rows.
package struct DatabaseError: Error, CustomStringConvertible {
  package let description: String
  /// The SQLSTATE, when the server itself refused. Without one, nobody knows whether a write took effect.
  package var state: String?

  package init(_ description: String, state: String? = nil) {
    self.description = description
    self.state = state
  }

  package var isUniqueViolation: Bool { state == "23505" }

  /// The server cannot take writes, or is going away: after a failover the connection leads to the wrong one.
  var breaksConnection: Bool {
    state.map { $0 == "25006" || $0.hasPrefix("57P") || $0.hasPrefix("08") } ?? true
  }
}

/// A statement's result. libpq never changes one, so it can pass between threads.
package final class Rows: RandomAccessCollection, @unchecked Sendable {
  let handle: OpaquePointer

  init(taking handle: OpaquePointer) { self.handle = handle }

  deinit { PQclear(handle) }

  package var startIndex: Int { 0 }
  package var endIndex: Int { Int(PQntuples(handle)) }
  package subscript(position: Int) -> Row { Row(rows: self, position: Int32(position)) }

  /// The row of a statement that always gives exactly one.
  package func only() throws -> Row {
    guard count == 1 else { throw DatabaseError("the database gave \(count) rows in place of one") }
    return self[0]
  }

  var endsPipeline: Bool { PQresultStatus(handle) == PGRES_PIPELINE_SYNC }

  var error: DatabaseError? {
    guard case let status = PQresultStatus(handle), status != PGRES_TUPLES_OK, status != PGRES_COMMAND_OK
    else {
      return nil
    }
    func field(_ code: Unicode.Scalar) -> String? {
      PQresultErrorField(handle, Int32(code.value)).map { String(cString: $0) }
    }
    return DatabaseError(field("M") ?? "the connection to the database was lost", state: field("C"))
  }
}

@usableFromInline package struct Row: Sendable {
  let rows: Rows
  let position: Int32

  /// Throws on a value of the wrong type, since whoever runs the database can change a column's type or make
  /// it null.
  @inlinable package subscript<Value: SQLValue>(column: Int32) -> Value {
    get throws {
      defer { withExtendedLifetime(self) {} }
      guard let value = Value(sql: bytes(in: column)) else { throw Self.typeMismatch(column, Value.self) }
      return value
    }
  }

  @usableFromInline func bytes(in column: Int32) -> UnsafeRawBufferPointer? {
    guard column < PQnfields(rows.handle), PQgetisnull(rows.handle, position, column) == 0 else { return nil }
    return UnsafeRawBufferPointer(
      start: PQgetvalue(rows.handle, position, column), count: Int(PQgetlength(rows.handle, position, column))
    )
  }

  @usableFromInline static func typeMismatch(_ column: Int32, _ type: Any.Type) -> any Error {
    DatabaseError("column \(column) of a result does not hold a value of type \(type)")
  }
}
