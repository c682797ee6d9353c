import AuditLog
import Basics
import EventLoop
import Files
import JSON
import Postgres

/// Rotates keys while the appliances run. Each appliance says in the database which keys it holds, and a key is
/// used only once all of them do.
package struct KeyCustodian: Sendable {
  package struct Key: Sendable {
    package enum State: String, Sendable, JSONValue {
      case active, waiting, retired
    }

    package let kind: Keyring.Kind
    package let id: String
    package let state: State
    /// For a signing key.
    package let verifier: VerifierKey?
    /// For a master key: the sessions that it wraps.
    package let sessions: Int?
  }

  private let store: Store
  private var pool: Pool { store.lanes[0].entries.pool }

  package init(_ store: Store) { self.store = store }

  /// What a running appliance does every few seconds.
  package func announce(as appliance: String) async throws {
    // An appliance that fell silent over an unreadable file would count as stopped, and be left without the key.
    let reloaded = try await offLoop { Result { try store.keys.reload() } }
    let held = Keyring.Kind.allCases.flatMap(store.keys.ids)
    try await pool.run(
      """
      INSERT INTO vitakyc.appliances (name, keys, seen_at) VALUES (\(appliance), \(array: held), now())
      ON CONFLICT (name) DO UPDATE SET keys = excluded.keys, seen_at = excluded.seen_at
      """)
    try reloaded.get()
  }

  package func keys(countingSessions: Bool = true) async throws -> [Key] {
    let head = try await store.log.inspect()
    let rotations = try await store.lanes[0].entries.lines(ofType: KeyChange.entryType, below: head.size)
    let retired = rotations.compactMap { Entry(line: $0[...])?.data["old"].string }
    var keys: [Key] = []
    for kind in Keyring.Kind.allCases {
      for id in store.keys.ids(kind) {
        let isActive = id == (kind == .signing ? head.key.id.hex : head.masterKey)
        let count: SQL = "SELECT count(*) FROM vitakyc.sessions WHERE master_key = \(id)"
        keys.append(
          Key(
            kind: kind, id: id, state: isActive ? .active : retired.contains(id) ? .retired : .waiting,
            verifier: kind == .signing ? store.keys.signer(id)?.verifier : nil,
            sessions: kind == .master && countingSessions ? try await pool.run(count).only()[0] : nil))
      }
    }
    return keys
  }

  /// Makes a new key, or takes up the one that is waiting, and puts it to use. Gives its id.
  package func rotate(_ kind: Keyring.Kind, on loop: EventLoop, beforeUse backUp: () throws -> Void)
    async throws -> String
  {
    try await store.sealAll()
    let waiting = try await keys(countingSessions: false).first { $0.kind == kind && $0.state == .waiting }
    let id = try waiting?.id ?? store.keys.add(kind)
    try backUp()
    let deadline = Deadline.after(.seconds(6))
    while case let lacking = try await appliances(lacking: id), !lacking.isEmpty {
      guard !deadline.hasPassed else {
        let file = store.keys.folder / kind.fileName(id: id)
        throw Failure.finding(
          "the new key is not in use yet: copy \(file) to the keys folder of \(lacking.joined(separator: ", ")), "
            + "then run this command again")
      }
      await loop.sleep(for: .milliseconds(200))
    }
    try await store.sealing {
      try await store.log.change(kind == .signing ? .signing(store.keys.signer(id)!) : .master(id: id))
    }
    if kind == .master {
      try await rewrapSessions()
      // Again for the rows that were being written, and those opened before every appliance had read the head.
      await loop.sleep(for: .seconds(1))
      try await rewrapSessions()
    }
    return id
  }

  private func appliances(lacking id: String) async throws -> [String] {
    try await pool.run(
      """
      SELECT name FROM vitakyc.appliances
      WHERE seen_at > now() - interval '30 seconds' AND \(id) <> ALL(keys) ORDER BY name
      """
    ).map { try $0[0] }
  }

  /// Wraps every list's and session's key by the master key in use; the data itself stays as it is. Any appliance takes
  /// up what another left undone. Gives the number of sessions moved.
  @discardableResult
  package func rewrapSessions() async throws -> Int {
    let current = try await store.log.inspect().masterKey
    let master = try store.keys.master(current)
    var moved = 0
    for old in store.keys.ids(.master) where old != current {
      try await store.lists.shelf.rewrap(from: old, to: current)
      var last = ""
      while !Task.isCancelled {
        let rows: [(id: String, wrapped: Bytes)] = try await pool.run(
          """
          SELECT id, wrapped_key FROM vitakyc.sessions WHERE master_key = \(old) AND id > \(last)
          ORDER BY id LIMIT 500
          """
        ).map { try ($0[0], $0[1]) }
        guard let end = rows.last?.id else { break }
        last = end
        // A key that does not open is left for `audit check` to name.
        let oldMaster = try store.keys.master(old)
        let keys = rows.map {
          SessionKey(session: $0.id, wrapped: $0.wrapped, by: oldMaster)?.wrapped(by: master)
        }
        // Skipping rows that the writer holds keeps the two from ever waiting on each other in a circle.
        moved += try await pool.run(
          """
          WITH free AS (
            SELECT id, new FROM vitakyc.sessions
            JOIN unnest(\(array: rows.map(\.id)), \(array: rows.map(\.wrapped)), \(array: keys))
              AS keys (id, old, new) USING (id)
            WHERE wrapped_key = old AND new IS NOT NULL FOR UPDATE OF sessions SKIP LOCKED)
          UPDATE vitakyc.sessions SET master_key = \(current), wrapped_key = free.new
          FROM free WHERE sessions.id = free.id RETURNING true
          """
        ).count
      }
    }
    return moved
  }
}
