import Basics
import JSON
import Onboarding

/// What staff and the core system are shown.
extension Session {
  /// A line of the list of cases. It holds no personal data, so reading the list is not audited.
  var summary: JSON {
    let decision = standingDecision
    return .withNulls([
      "id": id, "version": version, "status": status, "product_code": productCode,
      "submitted_at": submittedAt, "risk_level": assessment?.risk.level, "decision": decision?.kind,
      "awaiting_confirmation": pendingDecision != nil, "decided_by": decision?.decider,
      "confirmed_by": decision?.confirmation?.author,
      "decision_at": decision.map { $0.confirmation?.time ?? $0.time },
    ])
  }

  /// `identities` are all that the customer has declared, oldest first.
  func caseView(identities: [JSON]) -> JSON {
    let files =
      namedEvidence.map { $0.file.view(in: $0.step, isSuperseded: false) }
      + earlierEvidence.map { $0.file.view(in: $0.step, isSuperseded: true) }
    let details = JSON.withNulls([
      "sub": status == .erased ? nil : owner, "locale": locale, "warnings": warnings,
      "identity": identities.last, "earlier_identities": Array(identities.dropLast()), "evidence": files,
      "checks": assessment?.findings ?? [], "risk": assessment?.risk, "checked_at": assessment?.time,
      "checked_against": assessment?.basis, "decisions": decisions.map(\.view),
      "earlier_checks": assessments.dropLast(assessment == nil ? 0 : 1).map {
        ["checked_at": $0.time, "checks": $0.findings, "risk": $0.risk] as JSON
      },
    ])
    return .object([summary, details].flatMap { $0.members ?? [] })
  }
}

extension Evidence {
  fileprivate func view(in step: StepName, isSuperseded: Bool) -> JSON {
    [
      "id": id, "step": step, "media_type": mediaType, "size": size, "sha256": sha256.hex,
      "superseded": isSuperseded,
    ]
  }
}

extension Decision {
  fileprivate var decider: String { author ?? "system" }

  fileprivate var view: JSON {
    var view = content
    (view["by"], view["at"]) = (decider.json, time.json)
    if hasLapsed { view["lapsed"] = true.json }
    view["confirmation"] =
      confirmation.map {
        ["confirm": $0.isGiven, "reason": $0.reason, "by": $0.author, "at": $0.time] as JSON
      }.json
    return view
  }
}
