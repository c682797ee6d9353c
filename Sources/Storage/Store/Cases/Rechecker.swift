import Basics
import Checks
import EventLoop
import Onboarding
import PictureWorker
import Postgres

/// Makes again the checks that could not run, once what they need is there. It takes one case at a time, so new
/// submissions keep most of the picture worker.
package struct Rechecker: Sendable {
  /// A picture that wears the worker out is not given to it for ever.
  private static let mostFailures = 3

  private let checker: Checker
  private var sessions: Sessions { checker.sessions }
  private var pool: Pool { checker.lane.entries.pool }

  package init(_ checker: Checker) { self.checker = checker }

  /// Each kind of wait has its turn, so a long backlog of one holds up no other.
  package func catchUp() async throws {
    while !Task.isCancelled {
      try sessions.log.requireRunning()
      var didWork = false
      for need in try await possibleWork() {
        if try await takeNext(awaiting: need) { didWork = true }
      }
      guard didWork else { return }
    }
  }

  private func possibleWork() async throws -> [Awaited] {
    let rows = try await pool.run(
      """
      SELECT need FROM unnest(\(array: Awaited.allCases.map(\.rawValue))) AS needs (need)
      WHERE (SELECT true FROM vitakyc.rechecks WHERE awaits = need AND due_at <= now() LIMIT 1)
      """)
    let due = try rows.compactMap { Awaited(rawValue: try $0[0]) }
    var status: PictureWorker.Status?
    if let worker = checker.pictureWorker, !worker.isStalled, due.contains(where: { $0 != .nothing }) {
      status = try? await worker.status(on: checker.lane.loop, until: .after(worker.settings.checkTime))
    }
    return due.filter { need in
      switch need {
      case .nothing: true
      case .worker: status != nil
      case .models: status?.faceModel != nil
      }
    }
  }

  /// The latest first, since those are the cases that staff are looking at. Putting its time off claims the row,
  /// and only spares work: a result is guarded like any other change.
  private func takeNext(awaiting need: Awaited) async throws -> Bool {
    let claimed = try await pool.run(
      """
      UPDATE vitakyc.rechecks SET due_at = now() + interval '30 s', tries = tries + 1 WHERE session = (
        SELECT session FROM vitakyc.rechecks WHERE awaits = \(need.rawValue) AND due_at <= now()
        ORDER BY due_at DESC LIMIT 1 FOR UPDATE SKIP LOCKED)
      RETURNING session, tries
      """)
    guard let row = claimed.first else { return false }
    let id: String = try row[0]
    do {
      try await schedule(id, as: recheck(id), after: row[1])
    } catch let fault as Tampering where fault.session != nil {
      await checker.alerts.report(fault, repeatedly: true)
    }
    return true
  }

  /// Gives the session as it is afterwards.
  private func recheck(_ id: String) async throws -> Session? {
    guard let found = try await sessions.find(id) else { return nil }
    let stored = try await sessions.change(found, by: .system) { session in
      try await sessions.requireLatest(session)
      return session.correct(at: .now)
    }
    let session = stored.session
    guard session.isCheckedAgain, session.status != .rejected || session.recheck != nil else {
      return session
    }
    let assessor = try await checker.grounds.current().assessor
    guard let (measured, submission) = try await checker.gather(stored, withPictures: session.needsPictures)
    else { return session }
    // Of two twins the later one is flagged, now as at the submission.
    let earlierTwins = try await sessions.allTwins(of: measured, alerts: checker.alerts).filter {
      (try? $0.get().session.submittedAt) ?? session.openedAt <= session.submittedAt ?? session.openedAt
    }
    let run = try await checker.assess(submission, of: measured, among: earlierTwins, by: assessor)
    return try await checker.revise(measured, by: assessor) {
      assessor.revise(&$0, as: submission.identity, with: run)
    }.result.session
  }

  /// A change that queued the case anew has reset `tries`, and its row is then left as it is.
  private func schedule(_ id: String, as session: Session?, after tries: Int) async throws {
    let ours: SQL = "session = \(id) AND tries = \(tries)"
    guard let need = session?.recheck(retryingFailures: tries < Self.mostFailures) else {
      try await pool.run("DELETE FROM vitakyc.rechecks WHERE \(ours)")
      return
    }
    let seconds = min(3600, 1 << (2 * max(0, min(tries, 6))))
    try await pool.run(
      """
      UPDATE vitakyc.rechecks SET awaits = \(need.rawValue), due_at = now() + \(seconds) * interval '1 s'
      WHERE \(ours)
      """)
  }
}

extension Session {
  /// A settled case whose pictures were all judged does not cost the worker's time again.
  fileprivate var needsPictures: Bool {
    if status == .approved, hasLostSubmission { return false }
    return status == .inReview || assessment?.findings.contains { $0.awaits != nil } ?? true
  }
}
