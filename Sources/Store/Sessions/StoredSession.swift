import AuditLog
import Basics
import Crypto
import JSON
import Onboarding

/// A session with its key, from a row that has been authenticated.
package struct StoredSession: Sendable {
  package private(set) var session: Session
  private(set) var row: SessionRow
  let key: SessionKey

  package var id: String { session.id }

  init(_ row: SessionRow, keys: Keyring) throws {
    guard row.isAuthentic(keys),
      let key = SessionKey(session: row.id, wrapped: row.wrappedKey, by: try keys.master(row.masterKey)),
      let record = key.open(row.record, at: .record)
    else {
      // The id may itself be forged, and goes into an alert.
      let id = row.id.isIdentifier() ? row.id : nil
      throw Tampering("the row of session \(id ?? "?") is not the one that the appliance wrote", session: id)
    }
    (self.row, self.key) = (row, key)
    session = try Session(record: JSON(parsing: record, maximumDepth: 64))
  }

  /// A session that is not in the database yet.
  init(new session: Session, ownerDigest: Bytes, ordinal: Int, masterKey: String, keys: Keyring) throws {
    (self.session, key) = (session, SessionKey(session: session.id))
    row = SessionRow(
      id: session.id, productCode: session.productCode, ownerDigest: ownerDigest, ownerOrdinal: ordinal,
      openedAt: session.openedAt, masterKey: masterKey,
      wrappedKey: key.wrapped(by: try keys.master(masterKey)))
  }

  /// What takes the database from this session to `changed`.
  func write(_ act: Act, resultingIn changed: Session, by actor: Actor) -> Write {
    let record = changed.record.bytes
    var row = row
    (row.status, row.submittedAt) = (changed.status.rawValue, changed.submittedAt)
    row.expiresAt = changed.status.isDraft ? changed.expiresAt : nil
    row.record = key.seal(record, at: .record)

    var data = act.data
    data["change"] = changed.version.json
    if let attested = act.attested {
      data["digest"] = key.digestKey(version: changed.version).mac(attested).hex.json
    }
    let state = key.stateDigest(of: record, version: changed.version)
    let entry = EntryDraft(
      type: act.type, actor: actor, session: id, previous: row.lastEntry, state: state, data: data)

    var write = Write(entry: entry, session: row)
    switch act.effect {
    case .storeStep(let name, let content):
      let sealed = key.seal(content, at: .step(name, round: changed.round))
      write.step = Write.Step(session: id, name: name.rawValue, round: changed.round, sealed: sealed)
    case .keepUpload(let upload): write.keptUpload = upload
    case .discardUpload(let upload): write.discardedUpload = upload
    case nil: break
    }
    return write
  }

  /// This session once `write` has been committed as the entry at `index`.
  func after(_ write: Write, at index: Int, resultingIn changed: Session) -> StoredSession {
    var next = self
    (next.session, next.row) = (changed, write.session ?? row)
    next.row.lastEntry = index
    return next
  }
}
