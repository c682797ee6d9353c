/// A cache of at most `capacity` recently used values, in two generations. When the newer one fills, the
/// older one is dropped whole, so a hit needs no bookkeeping.
@usableFromInline package struct BoundedCache<Key: Hashable, Value> {
  @usableFromInline let capacity: Int
  @usableFromInline var newer: [Key: Value] = [:]
  @usableFromInline var older: [Key: Value] = [:]

  package init(capacity: Int) { self.capacity = capacity }

  @inlinable package mutating func value(for key: Key) -> Value? {
    if let value = newer[key] { return value }
    guard let value = older.removeValue(forKey: key) else { return nil }
    insert(value, for: key)
    return value
  }

  @inlinable package mutating func insert(_ value: Value, for key: Key) {
    newer[key] = value
    if newer.count >= capacity / 2 { age() }
  }

  @inlinable package mutating func remove(_ key: Key) {
    newer[key] = nil
    older[key] = nil
  }

  /// Drops what has not been used since the last call.
  @inlinable package mutating func age() {
    older = newer
    newer = [:]
  }
}

extension BoundedCache: Sendable where Key: Sendable, Value: Sendable {}
