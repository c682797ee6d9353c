/// Bytes as the key of a large dictionary. An array would be hashed a byte at a time, again whenever the table grows,
/// and fetched from memory for each key that a search passes over.
@usableFromInline package struct HashedBytes: Hashable, Sendable {
  @usableFromInline let code: Int
  @usableFromInline let bytes: Bytes

  package init(_ bytes: Bytes) {
    var hasher = Hasher()
    bytes.withUnsafeBytes { hasher.combine(bytes: $0) }
    code = hasher.finalize()
    self.bytes = bytes
  }

  @inlinable package static func == (left: Self, right: Self) -> Bool {
    left.code == right.code && left.bytes == right.bytes
  }

  @inlinable package func hash(into hasher: inout Hasher) { hasher.combine(code) }
}
