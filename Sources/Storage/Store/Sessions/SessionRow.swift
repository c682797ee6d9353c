import Basics
import Crypto
import Onboarding
import Postgres

/// A row of `sessions`.
struct SessionRow: Sendable, Equatable {
  let id: String
  var status = ""
  let productCode: String
  var ownerDigest: Bytes
  /// Counts one owner's sessions. It is unique, so two that open at once cannot both slip under the daily limit.
  let ownerOrdinal: Int
  let openedAt: Timestamp
  /// Only while it is a draft.
  var expiresAt: Timestamp?
  var submittedAt: Timestamp?
  /// The index of the entry that last changed it; nil before it is first written.
  var lastEntry: Int?
  var masterKey: String
  var wrappedKey: Bytes
  var record: Bytes = []
  var mac: Bytes = []
  /// Only while the retention clock runs.
  var retentionReason: String?
  var retentionStart: Timestamp?
  var riskLevel: String?
  var awaitsConfirmation = false
  var needsAttention = false

  static let columns: SQL = """
    id, status, product_code, owner_digest, owner_ordinal, opened_at, expires_at, submitted_at, last_entry,
    master_key, wrapped_key, record, mac, retention_reason, retention_start, risk_level, awaits_confirmation,
    needs_attention
    """

  static let columnCount: Int32 = 18

  /// One `SELECT` column for each of `columns`.
  static func values(of rows: [SessionRow]) -> SQL {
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
  var claims: [Bytes] { lastEntry == nil ? [id.bytes, ownerDigest] : [id.bytes] }

  mutating func describe(_ session: Session, sealed record: Bytes) {
    (status, submittedAt, self.record) = (session.status.rawValue, session.submittedAt, record)
    expiresAt = session.status.isDraft ? session.expiresAt : nil
    retentionStart = session.retention.runningSince
    retentionReason = retentionStart == nil ? nil : session.retention.reason?.rawValue
    (riskLevel, awaitsConfirmation) = (
      session.assessment?.risk.level.rawValue, session.pendingDecision != nil
    )
    needsAttention = session.needsAttention
  }

  func stamped(withEntry index: Int, keys: Keyring) -> SessionRow {
    var row = self
    row.lastEntry = index
    row.mac = row.expectedMAC(keys).bytes
    return row
  }

  func isAuthentic(_ keys: Keyring) -> Bool { Digest(bytes: mac) == expectedMAC(keys) }

  /// The wrapped key is left out, so that it can be wrapped again; no other key would open the record.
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
  /// Reads `columns` from the start of a row.
  init(_ row: Row) throws {
    try self.init(
      id: row[0], status: row[1], productCode: row[2], ownerDigest: row[3], ownerOrdinal: row[4],
      openedAt: row[5],
      expiresAt: row[6], submittedAt: row[7], lastEntry: row[8], masterKey: row[9], wrappedKey: row[10],
      record: row[11], mac: row[12], retentionReason: row[13], retentionStart: row[14],
      riskLevel: row[15], awaitsConfirmation: row[16], needsAttention: row[17])
  }
}
