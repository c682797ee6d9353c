/// What the audit log alone can tell of a session. It holds no personal data.
package struct LoggedState: Sendable {
  package private(set) var version = 0
  package private(set) var status: Session.Status?
  package private(set) var retention: Retention?
  /// The session's version once it was last submitted.
  private(set) var submittedVersion = 0
  private(set) var wasApproved = false
  /// A hit, a failed check or a decision.
  private(set) var hasFindings = false

  package init() {}

  /// Takes the session's changes in order. `isFromOlderRow` says that an older row had been put back before this one.
  package mutating func add(_ change: CaseChange, isFromOlderRow: Bool = false) {
    version = change.version
    status = change.statedStatus?.status ?? status
    if change.event == .submitted { submittedVersion = version }
    if status == .approved { wasApproved = true }
    if case .decided = change.event { hasFindings = true }
    if change.checkResults?.showsHitOrFailure == true { hasFindings = true }
    guard var clock = change.retention else { return }
    // A change made from an older row knew nothing of a later hold, and so did not lift it.
    if let retention, isFromOlderRow, change.event != .holdReleased { clock.honour(retention) }
    retention = clock
  }
}
