import AuditLog
import Basics
import Crypto
import Keys
import Onboarding
import Postgres

/// Writes appended to a head: their lines, the new signed head, and the one statement that commits them all.
struct Batch: Sendable {
  let head: LogHead
  let lines: [Bytes]
  let previous: LogHead
  let writes: [Write]
  /// The new session row of each write, if it has one.
  let rows: [SessionRow?]
  private let clock: Timestamp
  private var subtrees: [(id: Subtree, hash: Digest)] = []

  /// A change of key is the batch's first entry, and the batch's head is signed with the new key.
  init(
    _ given: [Write], changing key: KeyChange?, after previous: LogHead, at clock: Timestamp, keys: Keyring
  ) throws {
    let writes = try key.map { [Write(entry: try $0.entry(after: previous))] + given } ?? given
    self.writes = writes
    self.previous = previous
    self.clock = clock
    rows = writes.indices.map { writes[$0].session?.stamped(withEntry: previous.size + $0, keys: keys) }
    let time = writes.isEmpty ? previous.lastTime : max(clock, previous.lastTime)
    let timeText = time.description
    lines = writes.indices.map { writes[$0].entry.line(index: previous.size + $0, time: timeText) }
    var frontier = previous.frontier
    var subtrees = subtrees
    for line in lines {
      frontier.append(Merkle.leaf(line[...])) { subtree, hash in
        if LogReader.isStored(subtree) { subtrees.append((subtree, hash)) }
      }
    }
    self.subtrees = subtrees
    var masterKey = previous.masterKey
    var signer = previous.signer
    switch key {
    case .master(let id): masterKey = id
    case .signing(let new): signer = new
    case nil: break
    }
    let listChange = writes.lastIndex { $0.followsListChange != nil }.map { previous.size + $0 }
    head = try LogHead(
      frontier, lastTime: time, masterKey: masterKey, lastListChange: listChange ?? previous.lastListChange,
      signer: signer)
  }

  /// The statement takes effect whole, or not at all if the head has moved, a guard fails or the clocks
  /// disagree. It commits by itself, so no lock waits on this process. Every change to a session moves the
  /// head, so if the head is still the expected one, the rows that the guards saw are current. It returns its
  /// transaction id if it took effect, and the ids of the sessions whose guard failed.
  func statement(keys: Keyring) -> SQL {
    let changes = writes.indices.filter { rows[$0] != nil }
    let expected = changes.map { writes[$0].session?.lastEntry }
    let opens = expected.contains(nil)
    return """
      WITH changes (expected, written_by, \(SessionRow.columns)) AS (
        SELECT \(column: expected), \(column: changes.map { writes[$0].followsTransaction }),
          \(SessionRow.values(of: rows.compactMap { $0 }))),
      losers AS (
        SELECT id FROM changes
        WHERE expected IS DISTINCT FROM (
          SELECT last_entry FROM vitakyc.sessions WHERE id = changes.id AND (xmin = written_by::int) IS NOT FALSE)
        \(opens ? Self.ownerWasFirst : nil)),
      head AS (
        UPDATE vitakyc.audit_head SET (\(LogHead.columns)) = (\(head.values(keys)))
        WHERE only_row AND checkpoint = \(previous.checkpoint.description)
          AND \(LogReader.lastIndex) = \(previous.size - 1)
          AND NOT EXISTS (SELECT FROM losers) AND \(PostgresLog.clockAgrees(with: clock))
        RETURNING 1),
      entries AS (
        INSERT INTO vitakyc.audit_entries (index, line, type, session)
        SELECT \(column: Array(previous.size..<head.size)), \(column: lines.map(\.text)),
          \(column: writes.map(\.entry.type)), \(column: writes.map(\.entry.session))
        FROM head)
      \(storeSubtrees) \(opens ? Self.openSessions : nil)
      \(expected.contains { $0 != nil } ? Self.changeSessions : nil)
      \(storeSteps) \(storeBlindIndexes) \(keepUploads) \(discardUploads) \(keepReplies) \(eraseContent)
      \(queueRechecks) \(replaceQueueItems)
      SELECT (SELECT pg_current_xact_id()::xid FROM head), (SELECT string_agg(id, ' ') FROM losers)
      """
  }

  func committed(in transaction: Int) -> [Committed] {
    rows.indices.map { Committed(index: previous.size + $0, row: rows[$0], transaction: transaction) }
  }

  // Each optional clause is left out when it has nothing to do, since PostgreSQL takes time to start each one.

  private var storeSubtrees: SQL? {
    guard !subtrees.isEmpty else { return nil }
    return """
      , subtrees AS (
        INSERT INTO vitakyc.audit_subtrees (level, index, hash)
        SELECT subtrees.* FROM head, unnest(
          \(array: subtrees.map(\.id.level)), \(array: subtrees.map(\.id.index)),
          \(array: subtrees.map(\.hash.bytes))) AS subtrees)
      """
  }

  private static let ownerWasFirst: SQL = """
    OR (expected IS NULL AND (
      SELECT true FROM vitakyc.sessions WHERE owner_digest = changes.owner_digest AND owner_ordinal = changes.owner_ordinal))
    """

  private static let openSessions: SQL = """
    , opened AS (
      INSERT INTO vitakyc.sessions (\(SessionRow.columns))
      SELECT \(SessionRow.columns) FROM head, changes WHERE expected IS NULL)
    """

  private static let changeSessions: SQL = """
    , changed AS (
      UPDATE vitakyc.sessions
      SET status = changes.status, expires_at = changes.expires_at, submitted_at = changes.submitted_at,
        retention_reason = changes.retention_reason, retention_start = changes.retention_start,
        risk_level = changes.risk_level, awaits_confirmation = changes.awaits_confirmation,
        needs_attention = changes.needs_attention,
        last_entry = changes.last_entry, record = changes.record, mac = changes.mac,
        owner_digest = changes.owner_digest,
        -- Only an erasure replaces the key. Otherwise it may have been wrapped again since it was read.
        master_key = CASE changes.status WHEN 'erased' THEN changes.master_key ELSE sessions.master_key END,
        wrapped_key = CASE changes.status WHEN 'erased' THEN changes.wrapped_key ELSE sessions.wrapped_key END
      FROM head, changes WHERE sessions.id = changes.id)
    """

  private var storeSteps: SQL? {
    guard case let steps = writes.compactMap(\.step), !steps.isEmpty else { return nil }
    return """
      , steps AS (
        INSERT INTO vitakyc.steps (session, name, round, content)
        SELECT \(column: steps.map(\.session)), \(column: steps.map(\.name)), \(column: steps.map(\.slot)),
          \(column: steps.map(\.ciphertext))
        FROM head
        ON CONFLICT (session, name, round) DO UPDATE SET content = excluded.content)
      """
  }

  private var storeBlindIndexes: SQL? {
    let indexes = writes.flatMap { write in write.blindIndexes.map { (digest: $0, row: write.session!) } }
    guard !indexes.isEmpty else { return nil }
    return """
      , marks AS (
        INSERT INTO vitakyc.marks (digest, opened_at, session)
        SELECT marks.* FROM head, unnest(
          \(array: indexes.map(\.digest)), \(array: indexes.map(\.row.openedAt)), \(array: indexes.map(\.row.id)))
          AS marks
        ON CONFLICT DO NOTHING)
      """
  }

  private var keepUploads: SQL? {
    guard case let ids = writes.compactMap(\.keptUpload), !ids.isEmpty else { return nil }
    return ", kept AS (UPDATE vitakyc.uploads SET remove_at = NULL FROM head WHERE id = ANY(\(array: ids)))"
  }

  private var erased: [String] { writes.compactMap { $0.erasesContent ? $0.session?.id : nil } }

  private var discardUploads: SQL? {
    guard case let ids = writes.flatMap(\.discardedUploads), !ids.isEmpty || !erased.isEmpty else {
      return nil
    }
    let chosen: SQL =
      "(id = ANY(\(array: ids)) OR session = ANY(\(array: erased))) AND EXISTS (SELECT FROM head)"
    return ", \(DiscardedUploads.clauses(where: chosen, keepingBytesOf: writes.flatMap(\.heldUploads)))"
  }

  private var eraseContent: SQL? {
    guard !erased.isEmpty else { return nil }
    return """
      , erased AS (DELETE FROM vitakyc.steps USING head WHERE session = ANY(\(array: erased)))
      , unmarked AS (DELETE FROM vitakyc.marks USING head WHERE session = ANY(\(array: erased)))
      , unqueued AS (DELETE FROM vitakyc.rechecks USING head WHERE session = ANY(\(array: erased)))
      , unlinked AS (DELETE FROM vitakyc.links USING head WHERE session = ANY(\(array: erased)))
      , unread AS (DELETE FROM vitakyc.chip_reads USING head WHERE session = ANY(\(array: erased)))
      , unheld AS (
        UPDATE vitakyc.uploads SET remove_at = now() FROM head
        WHERE session = ANY(\(array: erased)) AND discarded AND remove_at IS NULL)
      """
  }

  private var queueRechecks: SQL? {
    guard case let queued = writes.filter({ $0.recheck != nil }), !queued.isEmpty else { return nil }
    return """
      , queued AS (
        INSERT INTO vitakyc.rechecks (session, awaits)
        SELECT \(column: queued.map(\.entry.session)), \(column: queued.map(\.recheck)) FROM head
        ON CONFLICT (session) DO UPDATE SET awaits = excluded.awaits, due_at = now(), tries = 0)
      """
  }

  private var replaceQueueItems: SQL? {
    guard case let changed = writes.indices.filter({ writes[$0].queueItems != nil }), !changed.isEmpty else {
      return nil
    }
    let items = changed.flatMap { position in
      (writes[position].queueItems ?? []).map { (row: rows[position]!, item: $0) }
    }
    return """
      , dequeued AS (
        DELETE FROM vitakyc.queue_items USING head WHERE session = ANY(\(array: changed.map { rows[$0]!.id })))
      , enqueued AS (
        INSERT INTO vitakyc.queue_items (session, entry, queue, hit, since)
        SELECT items.* FROM head, unnest(
          \(array: items.map(\.row.id)), \(array: items.map { $0.row.lastEntry ?? 0 }),
          \(array: items.map(\.item.queue.name)), \(array: items.map(\.item.hit)),
          \(array: items.map(\.item.since))) AS items)
      """
  }

  private var keepReplies: SQL? {
    guard case let replies = writes.compactMap(\.reply), !replies.isEmpty else { return nil }
    return """
      , replies AS (
        INSERT INTO vitakyc.replies (key, reply)
        SELECT replies.* FROM head, unnest(\(array: replies.map(\.key)), \(array: replies.map(\.ciphertext))) AS replies
        ON CONFLICT DO NOTHING)
      """
  }
}
