import Basics
import Synchronization

/// Spares authenticating, decrypting and parsing a row that this process has lately done that for. It never answers
/// in the database's place: a session comes from here only if the row just read is the same in every column.
package final class OpenedRows: Sendable {
  /// A finished draft's record is about 2 KiB. Larger ones are rare, and would take the memory of many.
  private static let largestRecord = 4096

  private let keys: Keyring
  private let sessions = Mutex(BoundedCache<String, StoredSession>(capacity: 8192))

  init(keys: Keyring) { self.keys = keys }

  func open(_ row: SessionRow) throws -> StoredSession {
    if let known = sessions.withLock({ $0.value(for: row.id) }), known.row == row,
      (try? keys.master(row.masterKey)) != nil
    {
      return known
    }
    let stored = try StoredSession(row, keys: keys)
    remember(stored)
    return stored
  }

  func remember(_ stored: StoredSession) {
    guard stored.row.record.count <= Self.largestRecord else { return }
    sessions.withLock { $0.insert(stored, for: stored.id) }
  }

  /// Forgets the sessions that were not read since the last call, so that a key erased by another appliance does
  /// not linger in this one's memory.
  package func forgetIdle() { sessions.withLock { $0.age() } }
}
