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
      CardCheck.run(submission), Self.recalling(screening, in: session, among: others.compactMap { $0 }),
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
      ?? Finding(.sanctions, .notRun, code: "no_identity", "Ce dossier ne contient pas d’identité à filtrer.")
  }

  package var listVersions: JSON { .object(screener.versions.map { JSON.Member($0.name, $0.version.json) }) }

  func assessment(
    _ findings: [Finding], of session: Session, _ identity: Identity?, models: JSON, at now: Timestamp
  )
    -> Assessment
  {
    let findings = CheckName.allCases.compactMap { name in findings.first { $0.name == name } }
    let basis: JSON = [
      "policy": policy.version, "lists": listVersions, "csca": trust.count == 0 ? nil : trust.version,
      "models": models,
    ]
    let risk = policy.risk(of: findings, in: session, nationality: identity?.nationality)
    return Assessment(findings, risk: risk, basis: basis, at: now)
  }

  /// A customer could otherwise shed a hit by changing their name, once sent back or in a new application.
  static func recalling(_ screening: Finding, in session: Session, among others: [Session] = []) -> Finding {
    guard screening.details["matches"].isNull else { return screening }
    let remark = screening.result == .pass ? "" : " \(screening.reason)"
    let earlier = session.assessments.filter { $0.round < session.round }.compactMap {
      $0.finding(.sanctions)
    }
    if let hit = earlier.last(where: { !$0.details["matches"].isNull }) {
      return Finding(
        .sanctions, .review, code: "earlier_hit",
        "Aucune correspondance à présent, mais un dépôt précédent en avait une. \(hit.reason)\(remark)")
    }
    // A family shares a phone. The other case's reason is not copied, since it would outlive that case's erasure.
    let listed = others.filter { $0.hasHit && session.ties(to: $0).contains { $0 != .phone } }.map(\.id)
    guard !listed.isEmpty else { return screening }
    return Finding(
      .sanctions, .review, code: "earlier_hit",
      "Aucune correspondance sous ce nom, mais un dossier lié en a une : \(listed.joined(separator: ", ")).\(remark)",
      details: ["cases": listed])
  }
}
