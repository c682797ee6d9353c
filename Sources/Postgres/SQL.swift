import Basics

/// A statement in which every interpolated value becomes a bound parameter, so injection cannot be written.
package struct SQL: Sendable, ExpressibleByStringInterpolation {
  package struct StringInterpolation: StringInterpolationProtocol {
    var statement = SQL(stringLiteral: "")

    package init(literalCapacity: Int, interpolationCount: Int) {
      statement.text.reserveCapacity(literalCapacity + interpolationCount * 3)
    }

    package mutating func appendLiteral(_ literal: String) { statement.text += literal }

    package mutating func appendInterpolation<Value: SQLValue>(_ value: Value) {
      var encoded = Bytes()
      value.encode(into: &encoded)
      statement.parameters.append((Value.sqlType.scalar, value.isNull ? nil : encoded))
      statement.text += "$\(statement.parameters.count)"
    }

    /// A list, bound as one array. A byte array is `bytea`, so it has a label of its own.
    package mutating func appendInterpolation<Value: SQLValue>(array values: [Value]) {
      var encoded = Bytes()
      for word in [1, 1, Value.sqlType.scalar, UInt32(values.count), 1] { encoded.append(bigEndian: word) }
      for value in values {
        encoded.append(bigEndian: Int32(-1))
        guard !value.isNull else { continue }
        let start = encoded.count
        value.encode(into: &encoded)
        withUnsafeBytes(of: Int32(encoded.count - start).bigEndian) {
          encoded.replaceSubrange(start - 4..<start, with: $0)
        }
      }
      statement.parameters.append((Value.sqlType.array, encoded))
      statement.text += "$\(statement.parameters.count)"
    }

    /// Text fixed at compile time, such as a list of columns that several statements share.
    package mutating func appendInterpolation(fragment: StaticString) { statement.text += "\(fragment)" }
  }

  private(set) var text: String
  private(set) var parameters: [(type: UInt32, value: Bytes?)] = []

  package init(stringLiteral text: String) { self.text = text }
  package init(stringInterpolation: StringInterpolation) { self = stringInterpolation.statement }

  /// A role or a tablespace as a quoted name, for scripts: those cannot be parameters.
  package static func quoted(name: String) -> String { "\"" + name.replacing("\"", with: "\"\"") + "\"" }
}

/// A value in PostgreSQL's binary format.
package protocol SQLValue {
  static var sqlType: (scalar: UInt32, array: UInt32) { get }
  var isNull: Bool { get }
  func encode(into output: inout Bytes)
  /// `bytes` is nil for `NULL`.
  init?(sql bytes: UnsafeRawBufferPointer?)
}

extension SQLValue {
  package var isNull: Bool { false }
}

extension Int: SQLValue {
  package static var sqlType: (scalar: UInt32, array: UInt32) { (20, 1016) }
  package func encode(into output: inout Bytes) { output.append(bigEndian: Int64(self)) }

  package init?(sql bytes: UnsafeRawBufferPointer?) {
    guard let bytes, bytes.count == 8 || bytes.count == 4 else { return nil }
    self = bytes.count == 8 ? bytes.bigEndianValue : Int(Int32(truncatingIfNeeded: bytes.bigEndianValue))
  }
}

extension Bool: SQLValue {
  package static var sqlType: (scalar: UInt32, array: UInt32) { (16, 1000) }
  package func encode(into output: inout Bytes) { output.append(self ? 1 : 0) }

  package init?(sql bytes: UnsafeRawBufferPointer?) {
    guard let bytes, bytes.count == 1 else { return nil }
    self = bytes[0] != 0
  }
}

extension String: SQLValue {
  package static var sqlType: (scalar: UInt32, array: UInt32) { (25, 1009) }
  package func encode(into output: inout Bytes) { output += utf8 }

  package init?(sql bytes: UnsafeRawBufferPointer?) {
    guard let bytes else { return nil }
    self = bytes.text
  }
}

extension Bytes: SQLValue {
  package static var sqlType: (scalar: UInt32, array: UInt32) { (17, 1001) }
  package func encode(into output: inout Bytes) {
    if output.isEmpty { output = self } else { output += self }
  }

  package init?(sql bytes: UnsafeRawBufferPointer?) {
    guard let bytes else { return nil }
    self.init(bytes)
  }
}

extension Timestamp: SQLValue {
  /// PostgreSQL counts microseconds from the year 2000.
  private static let epoch = 946_684_800_000

  package static var sqlType: (scalar: UInt32, array: UInt32) { (1184, 1185) }
  package func encode(into output: inout Bytes) { ((milliseconds - Self.epoch) * 1000).encode(into: &output) }

  package init?(sql bytes: UnsafeRawBufferPointer?) {
    guard let microseconds = Int(sql: bytes) else { return nil }
    self.init(milliseconds: microseconds / 1000 + Self.epoch)
  }
}

extension Optional: SQLValue where Wrapped: SQLValue {
  package static var sqlType: (scalar: UInt32, array: UInt32) { Wrapped.sqlType }
  package var isNull: Bool { self == nil }
  package func encode(into output: inout Bytes) { self?.encode(into: &output) }

  package init?(sql bytes: UnsafeRawBufferPointer?) {
    guard bytes != nil else {
      self = .none
      return
    }
    guard let value = Wrapped(sql: bytes) else { return nil }
    self = value
  }
}
