import AuditLog
import Basics
import Onboarding

/// The reply to an idempotent request, encrypted under the session's key.
package struct KeptReply: Sendable {
  package let key: Bytes
  package let ciphertext: Bytes

  package init(key: Bytes, ciphertext: Bytes) {
    self.key = key
    self.ciphertext = ciphertext
  }
}

/// One audit entry, and all that must commit with it.
package struct Write: Sendable {
  package struct Step: Sendable {
    package let session: String
    package let name: String
    package let slot: Int
    package let ciphertext: Bytes

    package init(session: String, name: String, slot: Int, ciphertext: Bytes) {
      self.session = session
      self.name = name
      self.slot = slot
      self.ciphertext = ciphertext
    }
  }

  package let entry: EntryDraft
  /// The session's new row. Its `lastEntry` is still that of the old row: the write takes effect only if the
  /// stored row has the same.
  package var session: SessionRow?
  /// For a row taken from the cache: the write takes effect only if this transaction was the last to write it.
  package var followsTransaction: Int?
  package var step: Step?
  package var keptUpload: String?
  package var discardedUploads: [String] = []
  /// Those of the discarded uploads whose bytes a hold keeps.
  package var heldUploads: [String] = []
  /// What the session now waits for, if this change queues it to be checked again.
  package var recheck: String?
  /// The blind indexes that this change adds to the session.
  package var blindIndexes: [Bytes] = []
  /// What takes the place of the session's rows in the queues. Nil leaves them as they are.
  package var queueItems: [QueueItem]?
  package var erasesContent = false
  package var reply: KeptReply?
  /// For a change to the lists: it takes effect only if this entry is still the last to have changed them.
  package var followsListChange: Int?

  package init(
    entry: EntryDraft, session: SessionRow? = nil, followsTransaction: Int? = nil,
    followsListChange: Int? = nil
  ) {
    self.entry = entry
    self.session = session
    self.followsTransaction = followsTransaction
    self.followsListChange = followsListChange
  }

  /// What no other write in the same batch may touch.
  var claims: [Bytes] { session?.claims ?? (followsListChange == nil ? [] : ["lists".bytes]) }
}

package enum WriteOutcome: Sendable {
  case committed(Committed)
  /// The session or the lists had changed since they were read, and nothing was written.
  case conflict
}

/// A write that is durable. It is a class because it passes through many hands, and a row is costly to copy.
package final class Committed: Sendable {
  /// The index of its audit entry.
  package let index: Int
  /// The session's row as it was stored.
  package let row: SessionRow?
  package let transaction: Int

  init(index: Int, row: SessionRow?, transaction: Int) {
    self.index = index
    self.row = row
    self.transaction = transaction
  }
}
