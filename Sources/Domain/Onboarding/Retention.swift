import Basics
import JSON

/// How long the bank keeps a session once its clock has started.
package struct RetentionPolicy: Sendable {
  package var abandoned = Duration.days(30)
  package var withdrawn = Duration.zero
  package var decidedYears = 10

  package init() {}

  /// A clock that started at or before this has run out.
  package func cutoff(for reason: Retention.Reason, at now: Timestamp) -> Timestamp {
    switch reason {
    case .abandoned: now - abandoned
    case .consentWithdrawn: now - withdrawn
    case .rejected, .relationshipEnded, .closedAfterReview: now.adding(years: -decidedYears)
    }
  }
}

/// A session's retention clock. It holds no personal data, so the log carries it whole, and a restore can apply
/// it again.
package struct Retention: Sendable, Equatable, JSONValue {
  package enum Reason: String, CaseIterable, Sendable, JSONValue {
    case abandoned, rejected
    case consentWithdrawn = "consent_withdrawn"
    case relationshipEnded = "relationship_ended"
    /// Cancelled, withdrawn or expired with a hit, a failed check or a decision.
    case closedAfterReview = "closed_after_review"
  }

  package private(set) var reason: Reason?
  package private(set) var since: Timestamp?
  package private(set) var heldSince: Timestamp?
  package internal(set) var withdrawnAt: Timestamp?
  /// The purge that erased the session.
  package internal(set) var purge: String?
  /// The time that holds have kept the clock stopped.
  private var stopped = Duration.zero

  init() {}

  /// When the clock would have started had no hold stopped it. Nil if it has not started, is stopped, or the
  /// session is erased.
  package var runningSince: Timestamp? { heldSince == nil && purge == nil ? since.map { $0 + stopped } : nil }

  /// Whether a reader of this clock could tell that the session is, or was, under a legal hold.
  package var showsHold: Bool { heldSince != nil || stopped != .zero }

  func hasRunOut(under policy: RetentionPolicy, at now: Timestamp) -> Bool {
    guard let reason, let runningSince else { return false }
    return runningSince <= policy.cutoff(for: reason, at: now)
  }

  /// A clock of another kind starts afresh. A corrected date keeps the time that holds have added.
  mutating func start(_ reason: Reason, at time: Timestamp) {
    if reason != self.reason { stopped = .zero }
    self.reason = reason
    since = time
  }

  mutating func clear() {
    reason = nil
    since = nil
    stopped = .zero
  }

  mutating func hold(at now: Timestamp) { heldSince = now }

  mutating func release(at now: Timestamp) {
    if let since, let heldSince { stopped += max(.zero, now - max(since, heldSince)) }
    heldSince = nil
  }

  /// Takes the hold or the erasure from another history of the same session. Where they disagree the hold wins,
  /// since an erasure cannot be undone.
  package mutating func honour(_ other: Retention) {
    guard purge == nil, heldSince == nil else { return }
    if other.purge != nil { self = other } else { heldSince = other.heldSince }
  }

  package var json: JSON {
    [
      "reason": reason, "since": since, "held_since": heldSince, "withdrawn_at": withdrawnAt, "purge": purge,
      "stopped_ms": stopped == .zero ? nil : stopped.milliseconds,
    ]
  }

  package init(_ json: JSON) {
    func time(_ name: String) -> Timestamp? { json[name].string.flatMap(Timestamp.init) }
    reason = json["reason"].string.flatMap(Reason.init)
    purge = json["purge"].string
    since = time("since")
    heldSince = time("held_since")
    withdrawnAt = time("withdrawn_at")
    stopped = .milliseconds(json["stopped_ms"].integer ?? 0)
  }
}
