import AuditLog
import Basics
import Crypto
import JSON
import Onboarding
import Postgres

/// A batch of sessions to erase. It is stored nowhere but in the log, and each entry is proved as it is read, so
/// whoever runs the database can neither propose one nor add a session to it.
package struct Purge: Sendable {
  package let id: String
  package let proposal: Entry
  package let approval: Entry?
  /// It lists what was erased, and is the purge's manifest.
  package let completion: Entry?
  fileprivate let completionLine: Bytes?

  package var sessions: [String] { proposal.data["sessions"].strings }
}

package struct Purges: Sendable {
  /// What one person can be asked to look over, and one entry to hold.
  private static let largest = 1000

  private let store: Store
  private let lane: Store.Lane
  private let policy: RetentionPolicy

  package init(_ store: Store, lane: Store.Lane, policy: RetentionPolicy) {
    (self.store, self.lane, self.policy) = (store, lane, policy)
  }

  /// Proposes all that is due, oldest first. The id follows from the idempotency key, so a repeat finds it.
  package func propose(by actor: Actor, once: Idempotency?) async throws -> Purge {
    let seed = once.map { store.keys.lookup.mac($0.scope).bytes } ?? randomBytes(12)
    let id = "prg_" + seed.prefix(12).hex
    if let earlier = try await find(id) { return earlier }
    let due = try await dueSessions()
    guard !due.isEmpty else { throw Refusal(.stateConflict, "No session is due for erasure.") }
    return try await record("purge.proposed", id: id, by: actor, ["sessions": due])
  }

  /// Erases what is still due. If it is cut short, approving again finishes it.
  package func approve(_ purge: Purge, by actor: Actor) async throws -> Purge {
    // A directory may spell one person's name in either case.
    guard actor.description.lowercased() != purge.proposal.actor.lowercased() else {
      throw Refusal(.roleForbidden, "A purge is approved by another person than the one who proposed it.")
    }
    guard purge.completion == nil else { return purge }
    let approved =
      purge.approval == nil ? try await record("purge.approved", id: purge.id, by: actor, [:]) : purge
    var (erased, kept) = ([JSON](), [String]())
    for start in stride(from: 0, to: purge.sessions.count, by: 50) {
      let ids = purge.sessions.dropFirst(start).prefix(50)
      let reasons = try await withThrowingTaskGroup { group in
        for id in ids { group.addTask { (id, try await erase(id, in: purge.id, by: actor)) } }
        return try await group.reduce(into: [:]) { $0[$1.0] = $1.1 }
      }
      for id in ids {
        if let reason = reasons[id] {
          erased.append(["session": id, "reason": reason])
        } else {
          kept.append(id)
        }
      }
    }
    let manifest: JSON = [
      "proposed_by": purge.proposal.actor, "approved_by": approved.approval?.actor, "erased": erased,
      "kept": kept,
    ]
    return try await record("purge.completed", id: purge.id, by: .system, manifest)
  }

  /// What a purge would erase, for those who approve it. A forged row comes as its fault.
  package func sessions(of purge: Purge) async throws -> [Result<StoredSession, Tampering>] {
    try await lane.sessions.examine(ids: purge.sessions)
  }

  /// The receipt of the completion entry, which verifies with the public key alone.
  package func manifest(of purge: Purge) async throws -> Receipt {
    guard let line = purge.completionLine, let entry = purge.completion else {
      throw Refusal(.stateConflict, "The purge has not been carried out.")
    }
    return try await store.receipt(for: line, at: entry.index, on: lane)
  }

  package func find(_ id: String) async throws -> Purge? { try await find(id, with: lane.entries) }

  private func find(_ id: String, with reader: LogReader) async throws -> Purge? {
    let lines = try await reader.lines(
      where: """
        session IS NULL AND type IN ('purge.proposed', 'purge.approved', 'purge.completed')
        AND strpos(left(line, 1024), \("\"purge\":\"\(id)\"" as String)) > 0
        """)
    guard !lines.isEmpty else { return nil }
    let tree = try await store.log.inspect().checkpoint.tree
    var found: [String: (entry: Entry, line: Bytes)] = [:]
    for line in lines.reversed() {
      let (entry, _) = try await reader.prove(line, in: tree)
      if entry.data["purge"].string == id { found[entry.type] = (entry, line) }
    }
    return found["purge.proposed"].map {
      Purge(
        id: id, proposal: $0.entry, approval: found["purge.approved"]?.entry,
        completion: found["purge.completed"]?.entry, completionLine: found["purge.completed"]?.line)
    }
  }

  /// Newest first.
  package func latest(_ count: Int) async throws -> [Purge] {
    let rows = try await lane.entries.pool.run(
      """
      SELECT line FROM vitakyc.audit_entries WHERE session IS NULL AND type = 'purge.proposed'
      ORDER BY index DESC LIMIT \(count)
      """)
    var purges: [Purge] = []
    for row in rows {
      guard let id = try Entry(line: (row[0] as Bytes)[...])?.data["purge"].string,
        let purge = try await find(id)
      else {
        throw Tampering("a row of the log is filed as a purge and is not one")
      }
      purges.append(purge)
    }
    return purges
  }

  /// The columns only point the way; each session's own record must agree.
  private func dueSessions() async throws -> [String] {
    let now = Timestamp.now
    var due: [String] = []
    for reason in Retention.Reason.allCases {
      let rows = try await lane.entries.pool.run(
        """
        SELECT \(SessionRow.columns) FROM vitakyc.sessions
        WHERE retention_reason = \(reason.rawValue) AND retention_start <= \(policy.cutoff(for: reason, at: now))
        ORDER BY retention_start LIMIT \(Self.largest - due.count)
        """)
      let sessions = try await lane.sessions.examine(rows.map(SessionRow.init)).map { try $0.get() }
      due += sessions.filter { $0.session.isDue(under: policy, at: now) }.map(\.id)
    }
    return due
  }

  /// The reason, if this purge erased the session, now or in an attempt that was cut short.
  private func erase(_ id: String, in purge: String, by actor: Actor) async throws -> Retention.Reason? {
    guard let stored = try await lane.sessions.find(id) else { return nil }
    let retention = try await lane.sessions.change(stored, by: actor) { session in
      try await lane.sessions.requireLatest(session)
      return session.erase(in: purge, policy: policy, at: .now)
    }.session.retention
    return retention.purge == purge ? retention.reason : nil
  }

  /// Each stage is written once. Those who come at the same time, on any appliance, take turns on a lock.
  private func record(_ type: String, id: String, by actor: Actor, _ details: JSON) async throws -> Purge {
    let data = JSON.object([JSON.Member("purge", id.json)] + (details.members ?? []))
    let lock: SQL = "SELECT pg_advisory_xact_lock(hashtext(\(id)))"
    try await lane.entries.pool.transaction(opening: lock, patience: .seconds(30)) { pool in
      let purge = try await find(id, with: LogReader(pool: pool))
      guard ![purge?.proposal.type, purge?.approval?.type, purge?.completion?.type].contains(type) else {
        return
      }
      try await store.log.append(EntryDraft(type: type, actor: actor, data: data))
    }
    guard let purge = try await find(id) else { throw Tampering("purge \(id) has gone from the log") }
    return purge
  }
}
