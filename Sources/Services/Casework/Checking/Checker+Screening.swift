import Basics
import Checks
import Crypto
import EventLoop
import JSON
import Onboarding
import Records

/// Screening a checked case again, against lists that came later.
extension Checker {
  /// A rescreening pass can take long, and a decision must not be made on yesterday's lists meanwhile.
  package func screenIfStale(_ stored: StoredSession) async throws -> StoredSession {
    guard stored.session.status == .inReview, let step = stored.session.step(.identity),
      case let assessor = try await context.current().assessor,
      stored.session.assessment?.basis["lists"] != assessor.listVersions
    else { return stored }
    let identity = try await Identity(sessions.contents(of: [step], in: stored)[0])
    return try await screen(stored, as: identity, by: assessor).result
  }

  package func screen(_ stored: StoredSession, as identity: Identity, by assessor: Assessor) async throws
    -> (result: StoredSession, isHit: Bool)
  {
    let findings = stored.session.findingsToScreen
    let screening = try await offLoop { assessor.screen(identity, beside: findings) }
    guard stored.session.learns(from: screening) else { return (stored, false) }
    return try await revise(stored, by: assessor) {
      assessor.revise(&$0, as: identity, screening: screening, at: sessions.clock.now)
    }
  }

  /// Applies the result of later checks, unless the case was submitted again since they were made.
  @discardableResult
  package func revise(_ stored: StoredSession, by assessor: Assessor, _ rule: (inout Session) -> Act?)
    async throws
    -> (result: StoredSession, isHit: Bool)
  {
    try await context.adopt(assessor.policy)
    var act: Act?
    let result = try await sessions.change(stored, by: .system) { session in
      try await sessions.requireLatest(session)
      act = session.round == stored.session.round ? rule(&session) : nil
      return act
    }
    let isHit = act?.isSanctionsHit == true
    if isHit { CheckMetrics.laterHits.add() }
    return (result, isHit)
  }
}
