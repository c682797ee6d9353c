import Basics
import JSON
import Onboarding

/// What each reader is shown. A customer's view never holds a check, a risk or a member of staff.
extension Session {
  func view(_ policy: Policy) -> JSON {
    [
      "id": id, "status": status, "product_code": productCode, "locale": locale,
      "steps": product.steps.enumerated().map { ["name": $1, "index": $0, "state": state(of: $1)] as JSON },
      "consent": ["version": policy.consentVersion, "text": policy.consentText(in: locale)] as JSON,
      "warnings": warnings, "expires_at": expiresAt,
    ]
  }

  /// A line of the list of cases. It holds no personal data, so reading the list is not audited.
  var summary: JSON {
    [
      "id": id, "version": version, "status": status, "product_code": productCode,
      "submitted_at": submittedAt,
    ]
  }

  func caseView(identity: JSON?) -> JSON {
    let files: [JSON] = namedEvidence.map { step, file in
      [
        "id": file.id, "step": step, "media_type": file.mediaType, "size": file.size,
        "sha256": file.sha256.hex,
      ]
    }
    return .withNulls([
      "id": id, "version": version, "status": status, "sub": status == .erased ? nil : owner,
      "product_code": productCode,
      "locale": locale, "submitted_at": submittedAt, "warnings": warnings, "identity": identity,
      "evidence": files,
      "checks": [JSON](), "risk": JSON.null, "decided_by": JSON.null, "confirmed_by": JSON.null,
      "decision_at": JSON.null,
    ])
  }
}

extension Challenge {
  var view: JSON {
    [
      "id": value, "challenge": value, "kind": kind, "actions": turns.isEmpty ? nil : turns,
      "expires_at": expiresAt,
    ]
  }
}
