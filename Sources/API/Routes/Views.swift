import Basics
import JSON
import Onboarding

/// What a customer is shown. It never holds a check, a risk or a member of staff.
extension Session {
  func view(_ policy: Policy) -> JSON {
    [
      "id": id, "status": status, "product_code": productCode, "locale": locale,
      "steps": product.steps.enumerated().map { ["name": $1, "index": $0, "state": state(of: $1)] as JSON },
      "consent": ["version": policy.consentVersion, "text": policy.consentText(in: locale)] as JSON,
      "warnings": warnings, "expires_at": expiresAt, "reason": customerReason,
      "reason_text": customerReason.map {
        policy.customerReasons.text(of: $0, in: locale, policy.defaultLocale)
      },
    ]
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
