import Basics
import Checks
import EventLoop
import Onboarding
import Synchronization

/// Runs the checks on what has been submitted. The work is found from the sessions' status, and its result is
/// guarded like any other change, so any appliance can pick up what a dead one left, and only one result counts.
package final class Checker: Sendable {
  /// Enough to share commits, and few enough to leave customers their connections.
  private static let atOnce = 16

  let sessions: Sessions
  let alerts: Alerts
  let grounds: CheckGrounds
  private let bell: Watch
  private let announced = Mutex<[String]>([])

  package init(_ settings: CheckSettings, store: Store, alerts: Alerts) {
    let loop = store.lanes[0].loop
    (sessions, self.alerts, bell) = (store.lanes[0].sessions, alerts, Watch(on: loop))
    grounds = CheckGrounds(settings, store: store, on: loop)
  }

  package func use(_ settings: CheckSettings) { grounds.use(settings) }

  /// Spares a submission the wait for the next sweep.
  package func announce(_ id: String) {
    announced.withLock { if $0.count < 1024 { $0.append(id) } }
    bell.notify()
  }

  package func checkAnnounced() async {
    try? await bell.wait(for: .readable, until: .after(.seconds(1)))
    await check(announced.withLock { exchange(&$0, with: []) })
  }

  /// Checks all that waits, whoever took it in.
  package func sweep() async throws {
    var (filter, cursor) = (CaseFilter(), CaseCursor?.none)
    // What is younger is most likely in hand.
    (filter.status, filter.submittedBefore) = (.submitted, .now - .milliseconds(250))
    repeat {
      let page = try await sessions.cases(filter, after: cursor, limit: 4 * Self.atOnce)
      let waiting = await alerts.genuine(page.cases)
      if cursor == nil {
        StoreMetrics.checkBacklog.set(
          waiting.first?.session.submittedAt.map { (.now - $0) / .seconds(1) } ?? 0)
      }
      await check(waiting.map(\.id))
      cursor = page.next
    } while cursor != nil && !Task.isCancelled
  }

  private func check(_ ids: [String]) async {
    for start in stride(from: 0, to: ids.count, by: Self.atOnce) {
      await withDiscardingTaskGroup { group in
        for id in ids.dropFirst(start).prefix(Self.atOnce) {
          group.addTask {
            do { try await self.check(id) } catch { await self.alerts.report(error, repeatedly: true) }
          }
        }
      }
    }
  }

  func check(_ id: String) async throws {
    guard let stored = try await sessions.read(id), stored.session.status == .submitted else { return }
    try await sessions.requireLatest(stored.session)
    // After the session was read: a list that comes later will find this case when it screens them all.
    let assessor = try await grounds.current().assessor
    try await grounds.adopt(assessor.policy)
    let assessment = try await assess(stored, by: assessor)
    var isOurs = false
    let checked = try await sessions.change(stored, by: .system) { session in
      let act = session.round == stored.session.round ? session.completeChecks(assessment) : nil
      isOurs = act != nil
      return act
    }
    guard isOurs else { return }
    StoreMetrics.note(assessment, of: checked.session)
    guard assessor.policy.approvesAutomatically(checked.session) else { return }
    try await sessions.change(checked, by: .system) {
      assessor.policy.approvesAutomatically($0) ? $0.approveAutomatically(at: .now) : nil
    }
  }

  private func assess(_ stored: StoredSession, by assessor: Assessor) async throws -> Assessment {
    let steps = [.identity, .document, .nfc].compactMap(stored.session.step)
    let contents = try await zip(steps.map(\.name), sessions.contents(of: steps, in: stored))
    let submission = try Submission(stored.session, contents: Dictionary(uniqueKeysWithValues: contents))
    let found = try await sessions.twins(of: stored)
    await alerts.genuine(found)
    let twins = found.map { try? $0.get().session }
    let attempts = try await sessions.attempts(before: stored, within: assessor.policy.velocity.window)
    return try await offLoop { assessor.assess(submission, among: twins, attempts: attempts, at: .now) }
  }
}

extension Alerts {
  /// Reports the rows that are forged, and gives the others.
  @discardableResult
  package func genuine(_ rows: [Result<StoredSession, Tampering>]) async -> [StoredSession] {
    for case .failure(let fault) in rows { await report(fault, repeatedly: true) }
    return rows.compactMap { try? $0.get() }
  }
}
