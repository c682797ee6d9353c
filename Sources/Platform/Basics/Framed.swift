/// Length-prefixed values, as the input of a MAC or a key derivation. Two different lists never give the same
/// bytes.
package struct Framed: Sendable {
  package private(set) var bytes: Bytes = []

  /// `purpose` separates domains: a MAC made for one use is never valid for another.
  package init(_ purpose: String) {
    bytes.reserveCapacity(160)
    self = adding(purpose)
  }

  package consuming func adding(_ value: Bytes) -> Framed {
    bytes.append(bigEndian: UInt32(value.count))
    bytes += value
    return self
  }

  package consuming func adding(_ value: String) -> Framed {
    bytes.append(bigEndian: UInt32(value.utf8.count))
    bytes.append(text: value)
    return self
  }

  package consuming func adding(_ value: Int) -> Framed {
    bytes.append(bigEndian: UInt32(8))
    bytes.append(bigEndian: Int64(value))
    return self
  }
}
