import AuditLog
import Basics

/// One audit entry, and all that must commit with it.
struct Write: Sendable {
  struct Step: Sendable {
    let session: String
    let name: String
    let slot: Int
    let sealed: Bytes
  }

  let entry: EntryDraft
  /// The session's new row. Its `lastEntry` is still that of the row it replaces, which is the guard.
  var session: SessionRow?
  /// A further guard, for a row that was not read just before: the transaction that must have last written it.
  var followsTransaction: Int?
  var step: Step?
  var keptUpload: String?
  var discardedUploads: [String] = []
  /// Those of the discarded uploads whose bytes a hold keeps.
  var heldUploads: [String] = []
  /// What the session now waits for, if this change queues it to be checked again.
  var recheck: String?
  /// The digests of the marks that the session did not have before.
  var marks: [Bytes] = []
  var erasesContent = false
  var reply: KeptReply?
  /// For a change to the lists: the edition that it was made from, which is its guard.
  var followsEdition: Int?
}

/// A write that is durable.
struct Committed: Sendable {
  /// That of its entry.
  let index: Int
  /// The session's row as it was stored.
  let row: SessionRow?
  let transaction: Int
}
