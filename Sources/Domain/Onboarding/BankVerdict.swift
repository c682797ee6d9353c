import JSON

/// What the bank's backend may say of the device and its address, in a token's `risk_context`.
package enum BankVerdict: String, CaseIterable, Sendable {
  case attestation
  case deviceRisk = "device_risk"
  case ipRisk = "ip_risk"

  /// Nil if the token gives no such verdict. An unknown value asks for a review.
  package func result(in context: JSON) -> Finding.Result? {
    guard case let value = context[rawValue], !value.isNull else { return nil }
    let (good, bad) = self == .attestation ? ("pass", "fail") : ("low", "high")
    return [good: .pass, bad: .fail][value.string?.lowercased() ?? ""] ?? .review
  }
}

extension Session {
  /// The worst verdict stands, or a customer would only have to submit from a cleaner phone.
  mutating func take(riskContext new: JSON) {
    guard new.members != nil, new != riskContext else { return }
    var merged = new
    for verdict in BankVerdict.allCases {
      guard let old = verdict.result(in: riskContext), verdict.result(in: new).map({ $0 < old }) ?? true
      else { continue }
      merged[verdict.rawValue] = riskContext[verdict.rawValue]
    }
    riskContext = merged
  }
}
