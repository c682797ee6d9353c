import Basics
import Crypto
import Keys
import Ledger
import Synchronization

/// Identifies one version of a row. The MAC changes with each write by an appliance, and the transaction id
/// (PostgreSQL's `xmin`) with anyone else's.
struct RowStamp: Sendable, Equatable {
  let mac: Digest?
  let transaction: Int
}

/// A cache of verified and decrypted sessions. It never replaces a read of the database: a cached session is
/// used only if its row still has the same stamp.
package final class OpenedRows: Sendable {
  package struct Known: Sendable {
    package let stored: StoredSession
    let stamp: RowStamp
  }

  /// A finished draft's record is about 2 KiB. Larger ones are rare, and would take the memory of many.
  private static let largestRecord = 4096

  package let keys: Keyring
  private let sessions = Mutex(BoundedCache<String, Known>(capacity: 8192))

  init(keys: Keyring) { self.keys = keys }

  package func known(_ id: String) -> Known? {
    sessions.withLock { $0.value(for: id) }.flatMap {
      (try? keys.master($0.stored.row.masterKey)) == nil ? nil : $0
    }
  }

  package func open(_ row: SessionRow, writtenBy transaction: Int) throws -> StoredSession {
    remember(try StoredSession(row, keys: keys), writtenBy: transaction)
  }

  func remember(_ stored: StoredSession, writtenBy transaction: Int) -> StoredSession {
    let known = Known(
      stored: stored, stamp: RowStamp(mac: Digest(bytes: stored.row.mac), transaction: transaction))
    sessions.withLock {
      if stored.row.record.count <= Self.largestRecord {
        $0.insert(known, for: stored.id)
      } else {
        $0.remove(stored.id)
      }
    }
    return stored
  }

  /// Forgets the sessions that were not read since the last call, so that a key erased by another appliance does
  /// not linger in this one's memory.
  package func forgetIdle() { sessions.withLock { $0.age() } }
}
