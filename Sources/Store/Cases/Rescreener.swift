import AuditLog
import Basics
import Checks
import Crypto
import EventLoop
import JSON
import Onboarding
import Postgres

/// Holds every customer, and every case in review, against the lists each time they change. A case is written to
/// only if there is something new to say, so a daily list costs the log one entry.
package struct Rescreener: Sendable {
  private static let pageSize = 200

  private let checker: Checker
  private var sessions: Sessions { checker.sessions }

  package init(_ checker: Checker) { self.checker = checker }

  package func catchUp() async throws {
    while !Task.isCancelled, try await screenNextPage() {}
  }

  /// False if nothing is left, or another appliance has the page.
  private func screenNextPage() async throws -> Bool {
    let (edition, assessor) = try await checker.grounds.current()
    guard edition >= 0 else { return false }
    let stored: Bytes? = try await sessions.pool.run("SELECT progress FROM vitakyc.rescreening").first?[0]
    var progress = Progress(stored, for: edition, keys: sessions.keys)
    StoreMetrics.rescreening.set(progress.isDone ? 0 : 1)
    guard !progress.isDone, try await claim(from: stored) else { return false }
    try sessions.log.requireRunning()

    let rows = try await sessions.pool.run(
      """
      SELECT \(SessionRow.columns), (
        SELECT content FROM vitakyc.steps WHERE session = sessions.id AND name = 'identity'
        ORDER BY round DESC LIMIT 1)
      FROM vitakyc.sessions WHERE id > \(progress.lastCase) ORDER BY id LIMIT \(Self.pageSize)
      """
    ).map { (row: try SessionRow($0), identity: try $0[SessionRow.columnCount] as Bytes?) }
    for (row, identity) in rows {
      do { try await screen(row, identity, by: assessor, &progress) } catch let fault as Tampering
        where fault.session != nil
      {
        progress.unreadable += 1
        await checker.alerts.report(fault, repeatedly: true)
      }
      progress.lastCase = row.id
    }
    progress.isDone = rows.count < Self.pageSize
    if progress.isDone {
      let data: JSON = [
        "lists": assessor.listVersions, "screened": progress.screened, "hits": progress.hits,
        "unreadable": progress.unreadable,
      ]
      try await sessions.log.append(EntryDraft(type: "rescreening.completed", actor: .system, data: data))
    }
    try await sessions.pool.run(
      "UPDATE vitakyc.rescreening SET progress = \(progress.sealed(sessions.keys)), claimed_until = now()")
    return true
  }

  /// The claim only spares work: if it runs out, two appliances screen one page and each hit still counts once.
  private func claim(from progress: Bytes?) async throws -> Bool {
    try await !sessions.pool.run(
      """
      INSERT INTO vitakyc.rescreening (progress, claimed_until) VALUES ('', now() + interval '10 s')
      ON CONFLICT (only_row) DO UPDATE SET claimed_until = excluded.claimed_until
      WHERE rescreening.progress = \(progress)
        AND rescreening.claimed_until NOT BETWEEN now() AND excluded.claimed_until
      RETURNING true
      """
    ).isEmpty
  }

  /// Every row is opened, whatever its status says, so that a forged one cannot slip by in silence.
  private func screen(_ row: SessionRow, _ sealed: Bytes?, by assessor: Assessor, _ progress: inout Progress)
    async throws
  {
    var stored = try StoredSession(row, keys: sessions.keys)
    let round = stored.session.round
    guard stored.session.status == .submitted || stored.session.isScreenedAgain,
      let step = stored.session.step(.identity)
    else { return }
    guard let content = stored.open(sealed, as: step) else { throw stored.altered(.identity) }
    let identity = try Identity(JSON(parsing: content))
    if stored.session.status == .submitted {
      // Checks that began under the older lists may be about to commit.
      try await checker.check(stored.id)
      stored = try await sessions.read(stored.id) ?? stored
    }
    let screening = try await offLoop { assessor.screen(identity) }
    progress.screened += 1
    guard stored.session.isSurprised(by: screening) || stored.session.lacksScreening(screening) else {
      return
    }

    try await checker.grounds.adopt(assessor.policy)
    var isHit = false
    try await sessions.change(stored, by: .system) { session in
      isHit = session.round == round && session.isScreenedAgain && session.isSurprised(by: screening)
      let assessment = assessor.reassess(session, identity, screening: screening, at: .now)
      if isHit { return session.noteHit(assessment) }
      return session.round == round && session.lacksScreening(screening)
        ? session.updateChecks(assessment) : nil
    }
    guard isHit else { return }
    progress.hits += 1
    StoreMetrics.laterHits.add()
  }
}

/// It is encrypted only so that nobody else can write it: one that does not open starts the pass again.
private struct Progress {
  private static let place = Framed("rescreening")

  let edition: Int
  var lastCase = ""
  var (screened, hits, unreadable) = (0, 0, 0)
  var isDone = false

  init(_ sealed: Bytes?, for edition: Int, keys: Keyring) {
    self.edition = edition
    let content = sealed.flatMap { keys.integrity.derive(Self.place).open($0, at: Self.place) }
    guard let json = content.flatMap({ try? JSON(parsing: $0) }), json["edition"].integer == edition else {
      return
    }
    (lastCase, isDone) = (json["last"].string ?? "", json["done"].bool ?? false)
    (screened, hits) = (json["screened"].integer ?? 0, json["hits"].integer ?? 0)
    unreadable = json["unreadable"].integer ?? 0
  }

  func sealed(_ keys: Keyring) -> Bytes {
    let json: JSON = [
      "edition": edition, "last": lastCase, "screened": screened, "hits": hits, "unreadable": unreadable,
      "done": isDone,
    ]
    return keys.integrity.derive(Self.place).seal(json.bytes, at: Self.place)
  }
}
