import Basics
import JSON

/// The core system's reports, legal holds, erasure, and what a restore does to a session.
extension Session {
  /// An application that nobody has decided ends here and falls due quickly. A decided one is a record that the
  /// bank keeps, so the withdrawal is only noted.
  package mutating func withdrawConsent(at now: Timestamp) -> Act? {
    guard retention.withdrawnAt == nil, status != .erased else { return nil }
    retention.withdrawnAt = now
    guard status != .approved, status != .rejected, retention.reason != .relationshipEnded else {
      return retentionChanged("consent.withdrawn")
    }
    retention.start(.consentWithdrawn, at: now)
    return retentionChanged(
      "consent.withdrawn", to: status == .expired || status == .cancelled ? nil : .cancelled)
  }

  /// With no date, the relationship ends now. Another date corrects the one reported before.
  package mutating func endRelationship(on date: CalendarDate?, at now: Timestamp) throws(Refusal) -> Act? {
    try requireNotErased()
    // A day ahead of UTC can be today where the bank is.
    guard date?.startInUTC ?? now <= now + .days(1) else {
      throw Refusal(.invalid, field: "date", "must not be in the future")
    }
    let end = date.map { $0.startInUTC + .days(1) }
    guard retention.reason != .relationshipEnded || (end != nil && end != retention.since) else { return nil }
    retention.start(.relationshipEnded, at: end ?? now)
    return retentionChanged("relationship.ended")
  }

  package mutating func placeHold(at now: Timestamp) throws(Refusal) -> Act? {
    try requireNotErased()
    guard retention.heldSince == nil else { return nil }
    retention.hold(at: now)
    return retentionChanged("hold.placed")
  }

  package mutating func releaseHold(at now: Timestamp) -> Act? {
    guard retention.heldSince != nil else { return nil }
    retention.release(at: now)
    return retentionChanged("hold.released")
  }

  /// Nil unless it is due: a hold may have been placed since the purge was proposed.
  package mutating func erase(in purge: String, policy: RetentionPolicy, at now: Timestamp) -> Act? {
    guard retention.isDue(under: policy, at: now) else { return nil }
    retention.purge = purge
    return erased("session.erased")
  }

  /// Takes a row that is older than the log back into it, with the ending, hold or erasure that the log records.
  /// What else the lost entries did cannot be had back from them, since they hold no personal data. `givenUp` is
  /// the clock as a branch of the log that lost had left it.
  package mutating func restore(
    toVersion logged: Int, status loggedStatus: Status?, retention loggedRetention: Retention?,
    givenUp: Retention?
  ) -> Act {
    version = max(version, logged)
    voidPendingDecision()
    guard status != .erased else { return retentionChanged("session.restored", to: .erased) }
    retention = loggedRetention ?? retention
    if let givenUp { retention.honour(givenUp) }
    if retention.purge != nil { return erased("session.restored") }
    let ending: Status? = [.cancelled, .expired, .approved, .rejected].first { $0 == loggedStatus }
    // A decided session is a case, even if all that is left of it is a draft.
    if ending == .approved || ending == .rejected { submittedAt = submittedAt ?? openedAt }
    return retentionChanged("session.restored", to: ending ?? status)
  }

  private mutating func erased(_ type: String) -> Act {
    (owner, device, riskContext, consentVersion, document) = ("", Device(), .null, nil, nil)
    (steps, earlierSteps, evidence, challenges) = ([], [], [], [])
    (phone, holder, assessments, decisions, livenessChallenges) = (nil, nil, [], [], 0)
    var act = retentionChanged(type, to: .erased)
    act.effect = .erase
    return act
  }

  private func requireNotErased() throws(Refusal) {
    guard status != .erased else { throw Refusal(.stateConflict, "The session is erased.") }
  }

  mutating func retentionChanged(_ type: String, to status: Status? = nil) -> Act {
    var act = if let status { statusChanged(type, to: status) } else { changed(type, [:]) }
    act.data["retention"] = retention.json
    return act
  }
}
