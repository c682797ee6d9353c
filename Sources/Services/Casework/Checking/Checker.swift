import AuditLog
import Basics
import Checks
import EventLoop
import Integrity
import Ledger
import Onboarding
import PictureWorker
import Records
import Synchronization

/// Runs the checks on submitted sessions. The work is found from the sessions' status, and its result is
/// guarded like any other change, so any appliance can pick up what a dead one left, and only one result
/// counts.
package final class Checker: Sendable {
  private typealias Run = Task<Void, any Error>

  /// How many cases are checked at once: enough to share commits, and few enough to leave connections for
  /// others.
  private static let concurrency = 16
  private static let pageSize = 4 * concurrency

  package let alerts: Alerts
  let context: CheckContext
  package let sessions: Sessions
  package let loop: EventLoop
  private let uploads: Uploads
  private let room = FairSemaphore(places: concurrency)
  /// The runs under way, by case, so that this process checks none twice at once.
  private let running = Mutex<[String: Run]>([:])

  package var pictureWorker: PictureWorker? { context.pictureWorker }

  package init(_ settings: CheckSettings, log: Log, lists: Lists, stores: Stores, alerts: Alerts) {
    self.alerts = alerts
    sessions = stores.sessions
    uploads = stores.uploads
    loop = stores.loop
    context = CheckContext(settings, log: log, lists: lists, entries: stores.entries, on: loop)
  }

  package func use(_ settings: CheckSettings) { context.use(settings) }

  /// Starts a submission's checks now, without waiting for the next sweep.
  package func announce(_ id: String) {
    guard running.withLock({ $0.count }) < 1024, case (let run, isNew: true) = begin(id) else { return }
    loop.spawn { await self.report(run) }
  }

  /// Checks every submission that waits, whichever appliance received it.
  package func sweep() async throws {
    var filter = CaseFilter()
    var cursor = CaseCursor?.none
    // A younger submission is most likely being checked, here or on another appliance.
    filter.status = .submitted
    filter.submittedBefore = sessions.clock.now - .milliseconds(250)
    let latest = sessions.clock.now - .seconds(pictureWorker == nil ? 0 : 10)
    repeat {
      let page = try await sessions.cases(filter, after: cursor, limit: Self.pageSize)
      let waiting = await alerts.genuine(page.cases)
      if cursor == nil {
        CheckMetrics.checkBacklog.set(
          waiting.first?.session.submittedAt.map { (sessions.clock.now - $0) / .seconds(1) } ?? 0)
      }
      let runs = waiting.filter { $0.session.submittedAt ?? latest <= latest }.map { begin($0.id, as: $0) }
      for (run, isNew) in runs where isNew { await report(run) }
      cursor = page.next
    } while cursor != nil && !Task.isCancelled && running.withLock({ $0.count }) < Self.pageSize
  }

  /// Returns once the case is checked, joining a run that has already begun.
  func awaitChecks(of stored: StoredSession) async throws { try await begin(stored.id, as: stored).run.value }

  private func begin(_ id: String, as known: StoredSession? = nil) -> (run: Run, isNew: Bool) {
    running.withLock { running in
      if let run = running[id] { return (run, false) }
      let run = Task(executorPreference: loop) {
        defer { self.running.withLock { $0[id] = nil } }
        try await self.room.pass(on: self.loop, until: .never) {
          if let stored = known == nil ? try await self.sessions.read(id) : known {
            try await self.check(stored)
          }
        }
      }
      running[id] = run
      return (run, true)
    }
  }

  private func report(_ run: Run) async {
    do { try await run.value } catch { await alerts.report(error, repeatedly: true) }
  }

  private func check(_ stored: StoredSession) async throws {
    guard stored.session.status == .submitted else { return }
    guard try await sessions.requireLatest(stored.session) else {
      if let current = try await sessions.read(stored.id) { try await check(current) }
      return
    }
    // Read the lists after the session: a list that comes later will find this case in its rescreening pass.
    let assessor = try await context.current().assessor
    try await context.adopt(assessor.policy)
    guard let (measured, submission) = try await gather(stored, withPictures: true) else { return }
    let others = try await possibleDuplicates(of: measured, in: submission)
    let assessment = try await assess(submission, of: measured, among: others, by: assessor)
    var isOurs = false
    let checked = try await sessions.change(measured, by: .system) { session in
      let act = session.round == stored.session.round ? session.completeChecks(assessment) : nil
      isOurs = act != nil
      return act
    }
    guard isOurs else { return }
    CheckMetrics.note(assessment, of: checked.session)
    guard assessor.policy.approvesAutomatically(checked.session) else { return }
    try await sessions.change(checked, by: .system) {
      assessor.approveAutomatically(&$0, at: sessions.clock.now)
    }
  }

  /// Also returns the session, since measuring its frames changes it. Nil if it no longer needs these checks.
  func gather(_ stored: StoredSession, withPictures: Bool) async throws -> (StoredSession, Submission)? {
    let steps = [.identity, .document, .nfc].compactMap(stored.session.step)
    let contents = try await zip(steps.map(\.name), sessions.contents(of: steps, in: stored))
    var submission = try Submission(stored.session, contents: Dictionary(uniqueKeysWithValues: contents))
    guard withPictures, let pictureWorker else { return (stored, submission) }
    let sessionPictures = SessionPictures(
      pictureWorker, for: stored, uploads: uploads, kept: sessions.measures, on: loop)
    guard let pictures = try await sessionPictures.examine(submission, sessions: sessions, alerts: alerts)
    else {
      return nil
    }
    submission.pictures = pictures
    guard !pictures.models.isNull, let liveness = stored.session.step(.liveness) else {
      return (stored, submission)
    }

    let measured = try await sessions.change(stored, by: .system) { session in
      session.step(.liveness)?.version == liveness.version
        ? session.keepFrameHashes(pictures.frameHashes) : nil
    }
    let files = liveness.uploads.compactMap(stored.session.evidence)
    let terms =
      files.map { IndexTerm(.picture, $0.sha256.hex) } + pictures.frameHashes.map { IndexTerm(.frame, $0) }
    let others = try await sessions.allOthers(than: stored, sharing: terms, reporting: alerts.reportOnce)
    await alerts.genuine(others)
    submission.pictures.frameCandidates = others.map { try? $0.get().session }
    return (measured, submission)
  }

  /// They are also searched for by the number that was just read on the card.
  func possibleDuplicates(of stored: StoredSession, in submission: Submission) async throws
    -> [Result<StoredSession, Tampering>]
  {
    let session = stored.session.showing(try await offLoop { submission.card })
    return try await sessions.allPossibleDuplicates(
      of: StoredSession(session: session, row: stored.row, key: stored.key), reporting: alerts.reportOnce)
  }

  package func assess(
    _ submission: Submission, of stored: StoredSession, among found: [Result<StoredSession, Tampering>],
    by assessor: Assessor
  ) async throws -> Assessment {
    await alerts.genuine(found)
    let possibleDuplicates = found.map { try? $0.get().session }
    let attempts = try await sessions.attempts(before: stored, within: assessor.policy.velocity.window)
    let now = sessions.clock.now
    return try await offLoop {
      assessor.assess(submission, among: possibleDuplicates, attempts: attempts, at: now)
    }
  }
}
