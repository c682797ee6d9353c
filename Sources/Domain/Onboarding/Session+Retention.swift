import Basics
import JSON

/// Which retention clock runs, the core system's reports, legal holds and erasure.
extension Session {
  /// The one rule of retention. Every act that can change the answer ends by applying it.
  private func rightClock(at now: Timestamp) -> Retention {
    var clock = retention
    switch status {
    case .inProgress, .submitted, .inReview, .needsResubmission: clock.clear()
    case .approved: if !hasEnded { clock.clear() }
    case .rejected: if clock.reason != .rejected { clock.start(.rejected, at: now) }
    case .cancelled, .expired:
      let short: Retention.Reason = clock.withdrawnAt == nil ? .abandoned : .consentWithdrawn
      let reason = isRecord ? .closedAfterReview : short
      if clock.reason != reason { clock.start(reason, at: now) }
    case .erased: break
    }
    return clock
  }

  /// The bank must be able to show what it found and decided, whatever the customer does next.
  private var isRecord: Bool {
    hasLoggedFindings || !decisions.isEmpty || hasHit
      || assessments.contains { $0.findings.contains { $0.result == .fail } }
  }

  /// The relationship has ended, on a date that is possible.
  var hasEnded: Bool {
    status == .approved && retention.reason == .relationshipEnded && retention.since ?? openedAt >= approvedAt
  }

  /// Where a restore has lost the decision, the latest time that is known to be before it.
  private var approvedAt: Timestamp {
    decisions.last.map { $0.confirmation?.time ?? $0.time } ?? submittedAt ?? openedAt
  }

  /// A stored clock that the rule would not have started is never due.
  package func isDue(under policy: RetentionPolicy, at now: Timestamp) -> Bool {
    hasRightClock(at: now) && retention.hasRunOut(under: policy, at: now)
  }

  func hasRightClock(at now: Timestamp) -> Bool { retention == rightClock(at: now) }

  /// An application that is not settled ends here. For one that is, the withdrawal is only noted.
  package mutating func withdrawConsent(at now: Timestamp) -> Act? {
    guard retention.withdrawnAt == nil, status != .erased else { return nil }
    retention.withdrawnAt = now
    guard isOpenApplication else { return retentionChanged("consent.withdrawn", at: now) }
    return close("consent.withdrawn", as: .cancelled, at: now)
  }

  var isOpenApplication: Bool {
    !hasLostSubmission && (status.isDraft || status == .submitted || status == .inReview)
  }

  /// With no date, the relationship ends now. Another date corrects the one reported before.
  package mutating func endRelationship(on date: CalendarDate?, at now: Timestamp) throws(Refusal) -> Act? {
    guard status == .approved else {
      throw Refusal(
        .stateConflict, "The case is \(status.rawValue), and only an approved one has a relationship to end.")
    }
    // A day ahead of UTC can be today where the bank is.
    guard date?.startInUTC ?? now <= now + .days(1) else {
      throw Refusal(.invalid, field: "date", "must not be in the future")
    }
    let end = date.map { $0.startInUTC + .days(1) }
    guard end ?? approvedAt >= approvedAt else {
      throw Refusal(
        .invalid, field: "date", "must not be before the approval, on \(CalendarDate(inUTC: approvedAt))")
    }
    guard !hasEnded || (end != nil && end != retention.since) else { return nil }
    retention.start(.relationshipEnded, at: end ?? max(now, approvedAt))
    return retentionChanged("relationship.ended", at: now)
  }

  package mutating func retractRelationshipEnd(at now: Timestamp) throws(Refusal) -> Act? {
    try requireNotErased()
    guard retention.reason == .relationshipEnded else { return nil }
    retention.clear()
    oweScreening()
    return retentionChanged("relationship.resumed", at: now)
  }

  package mutating func placeHold(at now: Timestamp) throws(Refusal) -> Act? {
    try requireNotErased()
    guard retention.heldSince == nil else { return nil }
    retention.hold(at: now)
    return retentionChanged("hold.placed", at: now)
  }

  package mutating func releaseHold(at now: Timestamp) -> Act? {
    guard retention.heldSince != nil else { return nil }
    retention.release(at: now)
    return retentionChanged("hold.released", at: now)
  }

  /// Nil unless it is due: a hold may have been placed since the purge was proposed.
  package mutating func erase(in purge: String, policy: RetentionPolicy, at now: Timestamp) -> Act? {
    guard isDue(under: policy, at: now) else { return nil }
    retention.purge = purge
    return erased("session.erased", at: now)
  }

  /// Only what the opening fixed is carried over, so a field that is added later is erased too.
  mutating func erased(_ type: String, at now: Timestamp) -> Act {
    var left = Session(
      id: id, owner: "", productCode: productCode, product: product, openedAt: openedAt, expiresAt: expiresAt,
      locale: locale)
    left.submittedAt = submittedAt
    left.version = version
    left.round = round
    left.retention = retention
    self = left
    var act = retentionChanged(type, to: .erased, at: now)
    act.effect = .erase
    return act
  }

  private func requireNotErased() throws(Refusal) {
    guard status != .erased else { throw Refusal(.stateConflict, "The session is erased.") }
  }

  /// Ends an application with no answer.
  mutating func close(_ type: String, as status: Status, at now: Timestamp) -> Act {
    var act = retentionChanged(type, to: status, at: now)
    if isRecord { discardUnnamedEvidence(in: &act) }
    return act
  }

  mutating func retentionChanged(_ type: String, to status: Status? = nil, at now: Timestamp) -> Act {
    var act = if let status { statusChanged(type, to: status) } else { changed(type, [:]) }
    let hadReportedEnd = retention.reason == .relationshipEnded
    retention = rightClock(at: now)
    // It was left out of screening for as long as that report stood.
    if hadReportedEnd, retention.reason == nil { oweScreening() }
    act.data["retention"] = retention.json
    return act
  }
}
