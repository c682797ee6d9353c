import Basics

/// A value in PostgreSQL's binary format. Conformances are `@inlinable`, so that other modules specialise
/// them instead of looking types up for each column.
@usableFromInline package protocol SQLValue {
  static var sqlType: (scalar: UInt32, array: UInt32) { get }
  var isNull: Bool { get }
  func encode(into output: inout Bytes)
  /// `bytes` is nil for `NULL`.
  init?(sql bytes: UnsafeRawBufferPointer?)
}

extension SQLValue {
  @inlinable package var isNull: Bool { false }
}

extension Int: SQLValue {
  @inlinable package static var sqlType: (scalar: UInt32, array: UInt32) { (20, 1016) }
  @inlinable package func encode(into output: inout Bytes) { output.append(bigEndian: Int64(self)) }

  @inlinable package init?(sql bytes: UnsafeRawBufferPointer?) {
    guard let bytes, bytes.count == 8 || bytes.count == 4 else { return nil }
    self = bytes.count == 8 ? bytes.bigEndianValue : Int(Int32(truncatingIfNeeded: bytes.bigEndianValue))
  }
}

extension Bool: SQLValue {
  @inlinable package static var sqlType: (scalar: UInt32, array: UInt32) { (16, 1000) }
  @inlinable package func encode(into output: inout Bytes) { output.append(self ? 1 : 0) }

  @inlinable package init?(sql bytes: UnsafeRawBufferPointer?) {
    guard let bytes, bytes.count == 1 else { return nil }
    self = bytes[0] != 0
  }
}

extension String: SQLValue {
  @inlinable package static var sqlType: (scalar: UInt32, array: UInt32) { (25, 1009) }
  @inlinable package func encode(into output: inout Bytes) { output.append(text: self) }

  @inlinable package init?(sql bytes: UnsafeRawBufferPointer?) {
    guard let bytes else { return nil }
    self = bytes.text
  }
}

extension Bytes: SQLValue {
  @inlinable package static var sqlType: (scalar: UInt32, array: UInt32) { (17, 1001) }
  @inlinable package func encode(into output: inout Bytes) {
    if output.isEmpty { output = self } else { output += self }
  }

  @inlinable package init?(sql bytes: UnsafeRawBufferPointer?) {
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
  @inlinable package static var sqlType: (scalar: UInt32, array: UInt32) { Wrapped.sqlType }
  @inlinable package var isNull: Bool { if case .none = self { true } else { false } }
  @inlinable package func encode(into output: inout Bytes) { self?.encode(into: &output) }

  @inlinable package init?(sql bytes: UnsafeRawBufferPointer?) {
    guard bytes != nil else {
      self = .none
      return
    }
    guard let value = Wrapped(sql: bytes) else { return nil }
    self = value
  }
}
