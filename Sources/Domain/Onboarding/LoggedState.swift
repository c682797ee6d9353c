import JSON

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

  /// Takes in the entry of one change. `isFromOlderRow` says that a row had been put back before it.
  package mutating func add(type: String, data: JSON, isFromOlderRow: Bool = false) {
    version = data["change"].integer ?? 0
    status = data["status"].string.flatMap(Session.Status.init) ?? status
    if type == "session.submitted" { submittedVersion = version }
    wasApproved = wasApproved || status == .approved
    hasFindings = hasFindings || type == "case.decided" || Self.showsFindings(data["checks"])
    guard !data["retention"].isNull else { return }
    let earlier = retention
    retention = Retention(data["retention"])
    // A change made from an older row knew nothing of a later hold, and so did not lift it.
    if let earlier, isFromOlderRow, type != "hold.released" { retention?.honour(earlier) }
  }

  /// The log has bare results, so any doubt from screening counts as a hit.
  private static func showsFindings(_ results: JSON) -> Bool {
    results[CheckName.sanctions.rawValue] == Finding.Result.review.json
      || (results.members ?? []).contains { $0.value == Finding.Result.fail.json }
  }
}
