import Basics
import JSON

/// What a restore does to a session, and how an approved account gets back a submission that it lost.
extension Session {
  /// Takes a row that is older than the log back into it, with the ending, hold or erasure that the log records.
  /// What else the lost entries did cannot be had back from them, since they hold no personal data. `givenUp` is
  /// the session as a branch of the log that lost had left it.
  package mutating func restore(to logged: LoggedState, givenUp: LoggedState?, at now: Timestamp) -> Act {
    let type = "session.restored"
    let lacksLastSubmission = version < logged.submittedVersion
    version = max(version, logged.version)
    voidPendingDecision()
    guard status != .erased else { return retentionChanged(type, to: .erased, at: now) }
    retention = logged.retention ?? retention
    if let clock = givenUp?.retention { retention.honour(clock) }
    if retention.purge != nil { return erased(type, at: now) }

    hasLoggedFindings = hasLoggedFindings || logged.hasFindings || givenUp?.hasFindings == true
    let ending: Status? = [.cancelled, .expired, .approved, .rejected].first { $0 == logged.status }
    // An account that was being given its submission again is still an open account.
    status = ending ?? (logged.wasApproved ? .approved : status)
    // A decided session is a case, even if all that is left of it is a draft.
    if status == .approved || status == .rejected { submittedAt = submittedAt ?? openedAt }
    if status == .approved, lacksLastSubmission || hasLostSubmission { loseSubmission() }
    oweScreening()
    return retentionChanged(type, to: status, at: now)
  }

  /// Brings a record that the first release stored under the present rules. Nil if it already is.
  package mutating func correct(at now: Timestamp) -> Act? {
    let type = "session.corrected"
    let wasSentBack = decisions.last.map { $0.kind == .resubmit && $0.round == round } ?? false
    let wasApprovedAsDraft = status == .approved && !hasLostSubmission && (round == 0 || wasSentBack)
    if wasApprovedAsDraft { loseSubmission() }
    if retention.withdrawnAt != nil, isOpenApplication { return close(type, as: .cancelled, at: now) }
    return wasApprovedAsDraft || !hasRightClock(at: now) ? retentionChanged(type, at: now) : nil
  }

  /// The round moves on, so that no check of an older submission passes for one of the approved submission.
  private mutating func loseSubmission() {
    hasLostSubmission = true
    round += 1
  }

  package var awaitsLostSubmission: Bool {
    status == .approved && hasLostSubmission && !hasEnded && retention.withdrawnAt == nil
  }

  /// For when the customer comes back. What she then submits is checked, decided and confirmed like any case.
  package mutating func reopen(policy: Policy, at now: Timestamp) throws(Refusal) -> Act? {
    guard awaitsLostSubmission else { return nil }
    try requireRoomForChange(policy)
    expiresAt = now + policy.draftLifetime
    // Her return answers the news of the loss. A hit is not hers to take off the staff's list.
    needsAttention = needsAttention && hasHit
    return statusChanged("session.reopened", to: .needsResubmission)
  }

  /// She cancelled, or let the draft expire. The account is still open, so no clock starts.
  mutating func endReopening() -> Act {
    loseSubmission()
    return statusChanged("session.reopening_ended", to: .approved)
  }
}
