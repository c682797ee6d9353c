import Basics
import Documents
import JSON
import Onboarding
import Screening

/// Everything that a submission is held against, and so all that its audit entry must name.
package struct Assessor: Sendable {
  package let policy: CheckPolicy
  private let trust: ChipTrust
  private let screener: Screener

  package init(policy: CheckPolicy, trust: ChipTrust, screener: Screener) {
    (self.policy, self.trust, self.screener) = (policy, trust, screener)
  }

  package func assess(
    _ submission: Submission, among others: [Session?], attempts: Attempts, at now: Timestamp
  )
    -> Assessment
  {
    let session = submission.session
    let (mrz, chip) = (MRZCheck.run(submission), ChipCheck.run(submission, trusting: trust))
    let screening = screen(submission.identity, beside: [mrz, chip].compactMap { $0 })
    let findings: [Finding?] = [
      mrz, DocumentCheck.run(submission, minimumAge: policy.minimumAge), chip,
      Self.recalling(screening, in: session),
      DuplicateCheck.run(session, among: others), VelocityCheck.run(attempts, limits: policy.velocity),
      DeviceCheck.run(riskContext: session.riskContext, device: session.device),
      DocumentPictureCheck.run(submission), FaceMatchCheck.run(submission, policy: policy.faces),
      LivenessCheck.run(submission, policy: policy.faces),
    ]
    return assessment(
      findings.compactMap { $0 }, of: session, submission.identity, models: submission.pictures.models,
      at: now)
  }

  package func screen(_ identity: Identity?, beside findings: [Finding]) -> Finding {
    identity.map { SanctionsCheck.run($0, beside: findings, against: screener) }
      ?? Finding(.sanctions, .notRun, code: "no_identity", "Ce produit ne demande pas d’identité à filtrer.")
  }

  /// The session's checks as they stand, with a later screening in place of the earlier one.
  package func reassess(_ session: Session, _ identity: Identity, screening: Finding, at now: Timestamp)
    -> Assessment
  {
    let others = session.assessment?.findings.filter { $0.name != .sanctions } ?? []
    let findings = CheckName.allCases.compactMap { name in
      (others + [Self.recalling(screening, in: session)]).first { $0.name == name }
    }
    let models = session.assessment?.basis["models"] ?? .null
    return assessment(findings, of: session, identity, models: models, at: now)
  }

  package var listVersions: JSON { .object(screener.versions.map { JSON.Member($0.name, $0.version.json) }) }

  private func assessment(
    _ findings: [Finding], of session: Session, _ identity: Identity?, models: JSON, at now: Timestamp
  )
    -> Assessment
  {
    let basis: JSON = [
      "policy": policy.version, "lists": listVersions, "csca": trust.count == 0 ? nil : trust.version,
      "models": models,
    ]
    let risk = policy.risk(of: findings, product: session.productCode, nationality: identity?.nationality)
    return Assessment(findings, risk: risk, basis: basis, at: now)
  }

  /// A customer who was sent back could otherwise shed a hit by changing the spelling of their name.
  private static func recalling(_ screening: Finding, in session: Session) -> Finding {
    let earlier = session.assessments.filter { $0.round < session.round }.compactMap {
      $0.finding(.sanctions)
    }
    guard screening.details["matches"].isNull,
      let hit = earlier.last(where: { !$0.details["matches"].isNull })
    else {
      return screening
    }
    return Finding(
      .sanctions, .review, code: "earlier_hit",
      "Aucune correspondance à présent, mais un dépôt précédent en avait une. \(hit.reason)"
        + (screening.result == .review ? " \(screening.reason)" : ""))
  }
}

extension Session {
  /// Whether a screening finds more than the bank was already shown about this submission.
  package func isSurprised(by screening: Finding) -> Bool {
    let earlier = assessments.filter { $0.round == round }.compactMap { $0.finding(.sanctions) }
    let known = Set(earlier.flatMap { $0.details["matches"].strings })
    let hasGrown = screening.result == .fail && earlier.allSatisfy { $0.result != .fail }
    let (matches, count) = (screening.details["matches"].strings, screening.details["count"].integer ?? 0)
    // Only the best matches are kept, so a newcomer behind them shows in the count alone.
    let hasMore = count > matches.count && earlier.allSatisfy { ($0.details["count"].integer ?? 0) < count }
    return hasGrown || hasMore || !known.isSuperset(of: matches)
  }
}
