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

  /// The case is written to only if there is something new to say, so a daily list costs the log one entry.
  func screen(_ stored: StoredSession, as identity: Identity, by assessor: Assessor) async throws
    -> (result: StoredSession, isHit: Bool)
  {
    let findings = stored.session.assessment?.findings ?? []
    let screening = try await offLoop { assessor.screen(identity, beside: findings) }
    guard stored.session.isSurprised(by: screening) || stored.session.lacks(screening) else {
      return (stored, false)
    }
    try await grounds.adopt(assessor.policy)
    var isHit = false
    let result = try await sessions.change(stored, by: .system) { session in
      isHit = false
      guard session.round == stored.session.round, session.isScreenedAgain else { return nil }
      try await sessions.requireLatest(session)
      let assessment = assessor.reassess(session, identity, screening: screening, at: .now)
      isHit = session.isSurprised(by: screening)
      if isHit { return session.noteHit(assessment) }
      return session.lacks(screening) ? session.updateChecks(assessment) : nil
    }
    if isHit { StoreMetrics.laterHits.add() }
    return (result, isHit)
  }
}
