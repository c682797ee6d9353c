import Basics
import JSON

/// From the submission to the answer: the checks, the decision, and its confirmation.
extension Session {
  /// The checks of the latest submission, once they have run.
  package var assessment: Assessment? { assessments.last.flatMap { $0.round == round ? $0 : nil } }

  package var pendingDecision: Decision? {
    decisions.last.flatMap { status == .inReview && $0.needsConfirmation && !$0.hasLapsed ? $0 : nil }
  }

  /// For when it was made without knowing something: a later hit, or what a restore has lost.
  mutating func voidPendingDecision() {
    if pendingDecision != nil { decisions[decisions.count - 1].hasLapsed = true }
  }

  /// The decision that waits for its confirmation, or that gave the case its status.
  package var standingDecision: Decision? {
    guard let last = decisions.last, last.round == round, last.confirmation?.isGiven != false else {
      return nil
    }
    return last.needsConfirmation ? pendingDecision : last
  }

  package var customerReason: String? {
    guard status == .rejected || status == .needsResubmission else { return nil }
    return standingDecision?.customerReason ?? CustomerReasons.general
  }

  /// `prints` are those of the liveness frames.
  package mutating func completeChecks(_ assessment: Assessment, prints: [String] = []) -> Act? {
    guard status == .submitted else { return nil }
    if let position = steps.firstIndex(where: { $0.name == .liveness }), steps[position].prints.isEmpty {
      steps[position].prints = prints
    }
    return keep(assessment, in: statusChanged("checks.completed", to: .inReview))
  }

  /// A customer's name may yet be held against a new list.
  package var isScreenedAgain: Bool {
    (status == .inReview || status == .approved) && retention.reason != .relationshipEnded
  }

  /// The status stays: what to do about an open account is the bank's to decide.
  package mutating func noteHit(_ assessment: Assessment) -> Act? {
    guard isScreenedAgain else { return nil }
    voidPendingDecision()
    return keep(assessment, in: statusChanged("sanctions.hit", to: status))
  }

  /// A case in review that had no list to be held against, and now has.
  package func lacks(_ screening: Finding) -> Bool {
    guard status == .inReview, let assessment, let earlier = assessment.finding(.sanctions) else {
      return false
    }
    return screening.result != .notRun
      && (earlier.result == .notRun
        || (assessment.basis["lists"] == [:] && earlier.code == screening.code && earlier != screening))
  }

  package mutating func updateChecks(_ assessment: Assessment) -> Act {
    keep(assessment, in: changed("checks.updated", [:]))
  }

  private mutating func keep(_ new: Assessment, in act: Act) -> Act {
    var (new, act) = (new, act)
    (new.version, new.round) = (version, round)
    assessments.append(new)
    act.data["checks"] = .object(new.findings.map { JSON.Member($0.name.rawValue, $0.result.json) })
    // Not the score: with the policy, it would give away the points of a nationality.
    act.data["risk"] = new.risk.level.json
    for member in new.basis.members ?? [] { act.data[member.name] = member.value }
    act.attested = new.content.bytes
    return act
  }

  /// `seen` is the version that its author had read, if they say.
  package mutating func decide(_ decision: Decision, seen: Int?, policy: Policy) throws(Refusal) -> Act {
    try requireStranger(decision.author)
    try requireInReview(seen: seen)
    if let pending = pendingDecision {
      throw Refusal(
        .stateConflict,
        "A decision to \(pending.kind.rawValue) was made at \(pending.time), and awaits a supervisor's answer."
      )
    }
    if let name = decision.steps.first(where: { !canRedo($0) }) {
      throw Refusal(.invalid, field: "steps", "names \(name.rawValue), which this customer cannot redo")
    }
    guard decision.kind == .resubmit else { return keep(decision, in: changed("case.decided", [:])) }
    setAside(decision.steps)
    expiresAt = decision.time + policy.draftLifetime
    return keep(decision, in: statusChanged("case.decided", to: .needsResubmission))
  }

  package func canRedo(_ name: StepName) -> Bool { name != .consent && step(name) != nil }

  /// Only a case that no person has yet had a say in.
  package mutating func approveAutomatically(at now: Timestamp) -> Act? {
    guard status == .inReview, decisions.isEmpty else { return nil }
    let decision = Decision(
      kind: .approve, reason: "Risque faible : accepté selon la politique de la banque.", customerReason: nil,
      steps: [], author: nil, time: now)
    return keep(decision, in: statusChanged("case.decided", to: .approved))
  }

  private mutating func keep(_ new: Decision, in act: Act) -> Act {
    var (new, act) = (new, act)
    (new.version, new.round) = (version, round)
    decisions.append(new)
    for name in ["decision", "customer_reason", "steps"] { act.data[name] = new.content[name] }
    act.attested = new.content.bytes
    return act
  }

  package mutating func confirm(_ answer: Decision.Confirmation, seen: Int?) throws(Refusal) -> Act {
    try requireStranger(answer.author)
    // A directory may spell one person's name in either case.
    guard pendingDecision?.author?.lowercased() != answer.author.lowercased() else {
      throw Refusal(.roleForbidden, "A decision is confirmed by another person than the one who made it.")
    }
    try requireInReview(seen: seen)
    guard let pending = pendingDecision else {
      throw Refusal(.stateConflict, "No decision on this case awaits confirmation.")
    }
    var act: Act
    if !answer.isGiven {
      act = changed("case.confirmation_refused", [:])
    } else if pending.kind == .approve {
      act = statusChanged("case.confirmed", to: .approved)
    } else {
      retention.start(.rejected, at: answer.time)
      act = retentionChanged("case.confirmed", to: .rejected)
    }
    var answer = answer
    answer.version = version
    decisions[decisions.count - 1].confirmation = answer
    (act.data["decision"], act.attested) = (pending.kind.json, answer.content.bytes)
    return act
  }

  private func requireStranger(_ author: String?) throws(Refusal) {
    guard author != owner else { throw Refusal(.roleForbidden, "Nobody decides on their own application.") }
  }

  private func requireInReview(seen: Int?) throws(Refusal) {
    guard seen ?? version == version else {
      throw Refusal(
        .stateConflict,
        "The case has changed since you read it: it is \(status.rawValue), at version \(version). Read it again."
      )
    }
    guard status == .inReview else {
      let why = status == .submitted ? "its checks are still running" : "no longer in review"
      throw Refusal(.stateConflict, "The case is \(status.rawValue), and \(why).")
    }
  }
}
