import Basics
import Crypto
import Keys
import Onboarding
import Postgres

/// A row of `sessions`.
package struct SessionRow: Sendable, Equatable {
  package let id: String
  package var status = ""
  package let productCode: String
  package var ownerDigest: Bytes
  /// Numbers one owner's sessions. It is unique, so two that open at once cannot both pass the daily limit.
  package let ownerOrdinal: Int
  package let openedAt: Timestamp
  /// Only while it is a draft.
  package var expiresAt: Timestamp?
  package var submittedAt: Timestamp?
  /// The index of the entry that last changed it; nil before it is first written.
  package var lastEntry: Int?
  package var masterKey: String
  package var wrappedKey: Bytes
  package var record: Bytes = []
  package var mac: Bytes = []
  /// Only while the retention clock runs.
  var retentionReason: String?
  var retentionStart: Timestamp?
  package var riskLevel: String?
  package var awaitsConfirmation = false
  package var needsAttention = false

  package static let columns: SQL = """
    id, status, product_code, owner_digest, owner_ordinal, opened_at, expires_at, submitted_at, last_entry,
    master_key, wrapped_key, record, mac, retention_reason, retention_start, risk_level, awaits_confirmation,
    needs_attention
    """

  package static let columnCount: Int32 = 18

  /// One `SELECT` column for each of `columns`.
  package static func values(of rows: [SessionRow]) -> SQL {
    """
    \(column: rows.map(\.id)), \(column: rows.map(\.status)), \(column: rows.map(\.productCode)),
    \(column: rows.map(\.ownerDigest)), \(column: rows.map(\.ownerOrdinal)), \(column: rows.map(\.openedAt)),
    \(column: rows.map(\.expiresAt)), \(column: rows.map(\.submittedAt)), \(column: rows.map(\.lastEntry)),
    \(column: rows.map(\.masterKey)), \(column: rows.map(\.wrappedKey)), \(column: rows.map(\.record)),
    \(column: rows.map(\.mac)), \(column: rows.map(\.retentionReason)), \(column: rows.map(\.retentionStart)),
    \(column: rows.map(\.riskLevel)), \(column: rows.map(\.awaitsConfirmation)),
    \(column: rows.map(\.needsAttention))
    """
  }

  /// What no other write in the same batch may touch.
  package var claims: [Bytes] { lastEntry == nil ? [id.bytes, ownerDigest] : [id.bytes] }

  package mutating func describe(_ session: Session, ciphertext record: Bytes) {
    status = session.status.rawValue
    submittedAt = session.submittedAt
    self.record = record
    expiresAt = session.status.isDraft ? session.expiresAt : nil
    retentionStart = session.retention.runningSince
    retentionReason = retentionStart == nil ? nil : session.retention.reason?.rawValue
    riskLevel = session.assessment?.risk.level.rawValue
    awaitsConfirmation = session.pendingDecision != nil
    needsAttention = session.needsAttention
  }

  func stamped(withEntry index: Int, keys: Keyring) -> SessionRow {
    var row = self
    row.lastEntry = index
    row.mac = row.expectedMAC(keys).bytes
    return row
  }

  package func isAuthentic(_ keys: Keyring) -> Bool { Digest(bytes: mac) == expectedMAC(keys) }

  /// The wrapped key is left out, so that rotation can rewrap it. No other key would decrypt the record anyway.
  private func expectedMAC(_ keys: Keyring) -> Digest {
    keys.integrity.mac(
      Framed("session row").adding(id).adding(status).adding(productCode).adding(ownerDigest).adding(
        ownerOrdinal
      )
      .adding(openedAt.milliseconds).adding(expiresAt?.milliseconds ?? -1)
      .adding(submittedAt?.milliseconds ?? -1).adding(lastEntry ?? -1).adding(record)
      .adding(retentionReason ?? "").adding(retentionStart?.milliseconds ?? -1)
      .adding(riskLevel ?? "").adding((awaitsConfirmation ? 1 : 0) + (needsAttention ? 2 : 0)))
  }
}

extension SessionRow {
  /// The row of a session that is about to be opened.
  package init(
    opening session: Session, ownerDigest: Bytes, ordinal: Int, masterKey: String, wrappedKey: Bytes
  ) {
    self.init(
      id: session.id, productCode: session.productCode, ownerDigest: ownerDigest, ownerOrdinal: ordinal,
      openedAt: session.openedAt, masterKey: masterKey, wrappedKey: wrappedKey)
  }

  /// Reads `columns` from the start of a row.
  package init(_ row: Row) throws {
    try self.init(
      id: row[0], status: row[1], productCode: row[2], ownerDigest: row[3], ownerOrdinal: row[4],
      openedAt: row[5],
      expiresAt: row[6], submittedAt: row[7], lastEntry: row[8], masterKey: row[9], wrappedKey: row[10],
      record: row[11], mac: row[12], retentionReason: row[13], retentionStart: row[14],
      riskLevel: row[15], awaitsConfirmation: row[16], needsAttention: row[17])
  }
}
