import Basics
import Checks
import EventLoop
import JSON
import Onboarding

/// Holding a case that has been checked against lists that came later.
extension Checker {
  /// A pass over every case can take long, and a decision must not be made on yesterday's lists meanwhile.
  package func screenIfStale(_ stored: StoredSession, on lane: Store.Lane) async throws -> StoredSession {
    guard stored.session.status == .inReview, let step = stored.session.step(.identity),
      case let assessor = try await grounds.current().assessor,
      stored.session.assessment?.basis["lists"] != assessor.listVersions
    else { return stored }
    let identity = try await Identity(lane.sessions.contents(of: [step], in: stored)[0])
    return try await screen(stored, as: identity, by: assessor).result
  }

  func screen(_ stored: StoredSession, as identity: Identity, by assessor: Assessor) async throws
    -> (result: StoredSession, isHit: Bool)
  {
    let findings = stored.session.assessment?.findings ?? []
    let screening = try await offLoop { assessor.screen(identity, beside: findings) }
    guard stored.session.learns(from: screening) else { return (stored, false) }
    return try await revise(stored, by: assessor) {
      assessor.revise(&$0, as: identity, screening: screening, at: .now)
    }
  }

  /// Applies a rule about later checks, unless the case was submitted again since they were made.
  @discardableResult
  func revise(_ stored: StoredSession, by assessor: Assessor, _ rule: (inout Session) -> Act?) async throws
    -> (result: StoredSession, isHit: Bool)
  {
    try await grounds.adopt(assessor.policy)
    var act: Act?
    let result = try await sessions.change(stored, by: .system) { session in
      try await sessions.requireLatest(session)
      act = session.round == stored.session.round ? rule(&session) : nil
      return act
    }
    let isHit = act?.type == "sanctions.hit"
    if isHit { StoreMetrics.laterHits.add() }
    return (result, isHit)
  }
}
