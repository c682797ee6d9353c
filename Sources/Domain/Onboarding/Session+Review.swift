import Basics
import JSON

/// The decision on a case, and its confirmation.
extension Session {
  package var pendingDecision: Decision? {
    decisions.last.flatMap { status == .inReview && $0.needsConfirmation && !$0.hasLapsed ? $0 : nil }
  }

  /// For when it was made without knowing something: a later hit, a worse check, or what a restore has lost.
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
    let usual = hasLostSubmission ? CustomerReasons.lostSubmission : CustomerReasons.general
    return standingDecision?.customerReason ?? usual
  }

  /// `seen` is the version that its author had read, if they say.
  package mutating func decide(_ decision: Decision, seen: Int?, policy: Policy) throws(Refusal) -> Act {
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
    if let step = decision.customerReason.flatMap(policy.customerReasons.step), !product.steps.contains(step)
    {
      throw Refusal(
        .invalid, field: "customer_reason", "is about the \(step.rawValue) step, which this product lacks")
    }
    guard decision.kind == .resubmit else { return keep(decision, in: changed("case.decided", [:])) }
    setAside(decision.steps)
    expiresAt = decision.time + policy.draftLifetime
    return keep(decision, in: statusChanged("case.decided", to: .needsResubmission))
  }

  package func canRedo(_ name: StepName) -> Bool { name != .consent && step(name) != nil }

  /// Only a case that no person has yet had a say in.
  package mutating func approveAutomatically(at now: Timestamp) -> Act? {
    guard status == .inReview, decisions.isEmpty, !hasLostSubmission, !hasLoggedFindings else { return nil }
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
      act = retentionChanged("case.confirmed", to: .rejected, at: answer.time)
    }
    if answer.isGiven { hasLostSubmission = false }
    var answer = answer
    answer.version = version
    decisions[decisions.count - 1].confirmation = answer
    (act.data["decision"], act.attested) = (pending.kind.json, answer.content.bytes)
    return act
  }

  /// `logins` are those that the bank says a member of staff has as a customer.
  package func requireStranger(logins: [String]) throws(Refusal) {
    guard !logins.contains(owner) else {
      throw Refusal(.roleForbidden, "Nobody decides on their own application.")
    }
  }

  func requireUnchanged(since seen: Int?) throws(Refusal) {
    guard seen ?? version == version else {
      throw Refusal(
        .stateConflict,
        "The case has changed since you read it: it is \(status.rawValue), at version \(version). Read it again."
      )
    }
  }

  private func requireInReview(seen: Int?) throws(Refusal) {
    try requireUnchanged(since: seen)
    guard status == .inReview else {
      let why = status == .submitted ? "its checks are still running" : "no longer in review"
      throw Refusal(.stateConflict, "The case is \(status.rawValue), and \(why).")
    }
  }
}
