import Basics
import JSON

/// What a case waits for before it is checked again. The raw values are stored.
package enum Awaited: String, CaseIterable, Sendable {
  case nothing, worker, models
}

/// Recording what the checks found, at the submission and later.
extension Session {
  /// The checks of the latest submission, once they have run.
  package var assessment: Assessment? { assessments.last.flatMap { $0.round == round ? $0 : nil } }

  package var hasHit: Bool { assessments.contains { $0.findings.contains(where: \.isHit) } }

  /// A customer's name may yet be screened against a new list.
  package var isScreenedAgain: Bool { status == .inReview || (status == .approved && !hasEnded) }

  /// Its checks stand, and may be made again. A case that was sent back gets new ones when it is submitted.
  package var isCheckedAgain: Bool {
    status == .inReview || status == .approved || (status == .rejected && assessment != nil)
  }

  /// Nil if no check is owed.
  package var recheck: Awaited? { recheck(retryingFailures: true) }

  /// Once a picture that the worker fails on is given up, the case's other checks still wait for what they need.
  package func recheck(retryingFailures: Bool) -> Awaited? {
    guard isCheckedAgain else { return nil }
    guard let assessment, !owesScreening else { return .nothing }
    let owed = assessment.findings.filter { retryingFailures || $0.code != Finding.analysisFailed }
    return Awaited.allCases.first { need in owed.contains { $0.awaits == need } }
  }

  mutating func oweScreening() { owesScreening = isScreenedAgain }

  /// The frames' perceptual hashes commit before any are looked up, so that of two cases checked at once, at least
  /// the later finds the other. Nil if all are known.
  package mutating func keepFramePrints(_ prints: [String]) -> Act? {
    guard let position = steps.firstIndex(where: { $0.name == .liveness }) else { return nil }
    let new = prints.filter { !steps[position].prints.contains($0) }
    guard !new.isEmpty else { return nil }
    steps[position].prints += new
    return changed("frames.measured", ["count": new.count])
  }

  package mutating func completeChecks(_ assessment: Assessment) -> Act? {
    guard status == .submitted else { return nil }
    // A reopened account is now before those who decide, with any earlier hit among its checks.
    needsAttention = false
    var act = keep(assessment, in: statusChanged("checks.completed", to: .inReview))
    discardUnnamedEvidence(in: &act)
    return act
  }

  /// Records checks that were made again, if they say anything new. The status stays: what to do about an open
  /// account is the bank's to decide. `isHit` says that they show a match which the case did not.
  package mutating func reviseChecks(_ new: Assessment, isHit: Bool) -> Act? {
    guard isCheckedAgain else { return nil }
    let isWorse = new.findings.contains { $0.isWorse(than: assessment?.finding($0.name)) }
    guard isHit || isWorse || owesScreening || isChanged(by: new) else { return nil }
    let isLossNews = hasLostSubmission && assessment == nil
    if status == .approved, isHit || isWorse || isLossNews { needsAttention = true }
    guard isHit || isWorse else { return keep(new, in: changed("checks.updated", [:])) }
    voidPendingDecision()
    // The status is repeated because that puts an entry in the feed.
    return keep(new, in: statusChanged(isHit ? "sanctions.hit" : "checks.worsened", to: status))
  }

  /// A settled case is not written again only to list one more check with no verdict: its flags already say so.
  private func isChanged(by new: Assessment) -> Bool {
    guard let old = assessment else { return true }
    let telling = new.findings.filter {
      status == .inReview || !$0.asFlag.isUnverified || old.finding($0.name) != nil
    }
    return telling != old.findings
      || (status == .inReview && old.risk.level == .low && new.risk.level != .low)
  }

  /// A member of staff has read the news about an open account. `seen` is the version that they had read.
  package mutating func acknowledge(seen: Int?) throws(Refusal) -> Act? {
    guard needsAttention else { return nil }
    try requireUnchanged(since: seen)
    needsAttention = false
    return changed("case.acknowledged", [:])
  }

  private mutating func keep(_ assessment: Assessment, in act: Act) -> Act {
    var new = assessment
    new.version = version
    new.round = round
    assessments.append(new)
    owesScreening = false

    var act = act
    act.data["checks"] = .object(new.findings.map { JSON.Member($0.name.rawValue, $0.result.json) })
    // Not the score: with the policy, it would give away the points of a nationality.
    act.data["risk"] = new.risk.level.json
    for member in new.basis.members ?? [] { act.data[member.name] = member.value }
    act.attested = new.content.bytes
    return act
  }
}

extension Finding {
  /// A check that is still to be made again has said nothing about the customer yet.
  package func isWorse(than earlier: Finding?) -> Bool {
    guard awaits == nil, result >= .review else { return false }
    guard let earlier else { return !asFlag.isUnverified }
    return earlier.awaits != nil || result > earlier.result
  }
}
