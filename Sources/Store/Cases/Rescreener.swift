import AuditLog
import Basics
import Checks
import JSON
import Onboarding
import Postgres

/// Holds every customer, and every case in review, against the lists each time they change.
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
    // Read before the lists, so that it is never from later ones than ours.
    let stored: Bytes? = try await sessions.pool.run("SELECT progress FROM vitakyc.rescreening").first?[0]
    let (edition, assessor) = try await checker.grounds.current()
    var progress = RescreeningProgress(stored, for: edition, keys: sessions.keys)
    StoreMetrics.rescreening.set(edition < 0 || progress.isDone ? 0 : 1)
    guard edition >= 0 else { return false }
    guard !progress.isDone || !progress.owed.isEmpty, try await claim(from: stored) else { return false }
    try sessions.log.requireRunning()

    if progress.isDone {
      let owed = exchange(&progress.owed, with: [])
      try await screen("id = ANY(\(array: owed))", by: assessor, &progress)
    } else {
      let rest: SQL = "id > \(progress.lastCase) \(progress.limit.map { "AND id <= \($0)" } as SQL?)"
      let ids = try await screen(rest, by: assessor, &progress)
      progress.advance(to: ids.count < Self.pageSize ? nil : ids.last)
      if progress.isDone { try await logEnd(of: progress, by: assessor) }
    }
    try await sessions.pool.run(
      """
      UPDATE vitakyc.rescreening SET progress = \(progress.sealed(sessions.keys)), claimed_until = now()
      WHERE progress = \(stored ?? [])
      """)
    return !progress.isDone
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

  /// Gives the ids of the page. Every row is opened, whatever its status says, so that a forged one cannot slip
  /// by in silence.
  @discardableResult
  private func screen(_ chosen: SQL, by assessor: Assessor, _ progress: inout RescreeningProgress)
    async throws
    -> [String]
  {
    let rows = try await sessions.pool.run(
      """
      SELECT \(SessionRow.columns), (
        SELECT content FROM vitakyc.steps WHERE session = sessions.id AND name = 'identity'
        ORDER BY round DESC LIMIT 1)
      FROM vitakyc.sessions WHERE \(chosen) ORDER BY id LIMIT \(Self.pageSize)
      """
    ).map { (row: try SessionRow($0), identity: try $0[SessionRow.columnCount] as Bytes?) }
    for (row, identity) in rows {
      do {
        guard let isHit = try await screen(row, identity, by: assessor) else { continue }
        progress.screened += 1
        if isHit { progress.hits += 1 }
      } catch let fault as Tampering where fault.session != nil {
        progress.owe(row.id)
        await checker.alerts.report(fault, repeatedly: true)
      }
    }
    return rows.map(\.row.id)
  }

  /// Whether there was a hit; nil if the session is not one to screen.
  private func screen(_ row: SessionRow, _ sealed: Bytes?, by assessor: Assessor) async throws -> Bool? {
    var stored = try StoredSession(row, keys: sessions.keys)
    guard stored.session.status == .submitted || stored.session.isScreenedAgain,
      let step = stored.session.step(.identity)
    else { return nil }
    guard let content = stored.open(sealed, as: step) else { throw stored.altered(.identity) }
    if stored.session.status == .submitted {
      // Checks that began under the older lists may be about to commit.
      try await checker.awaitChecks(of: stored)
      guard let checked = try await sessions.read(stored.id), checked.session.step(.identity) == step else {
        return nil
      }
      stored = checked
    }
    return try await checker.screen(stored, as: Identity(JSON(parsing: content)), by: assessor).isHit
  }

  private func logEnd(of progress: RescreeningProgress, by assessor: Assessor) async throws {
    let data: JSON = [
      "lists": assessor.listVersions, "screened": progress.screened, "hits": progress.hits,
      "unreadable": progress.unreadable,
    ]
    try await sessions.log.append(EntryDraft(type: "rescreening.completed", actor: .system, data: data))
  }
}
