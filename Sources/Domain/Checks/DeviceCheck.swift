import JSON
import Onboarding

/// Reports the bank's own verdicts on the device and its address, from the token. A client-reported root only adds
/// doubt.
package enum DeviceCheck {
  package static func run(riskContext: JSON, device: Device) -> CheckOutcome {
    var details: JSON = ["rooted": device.wasRooted]
    var notes: [(result: Finding.Result, cause: Cause, remark: Remark)] = []
    for verdict in BankVerdict.allCases {
      guard let result = verdict.result(in: riskContext) else { continue }
      details[verdict.rawValue] = result.json
      notes.append((result, verdict.cause, .bankVerdict(verdict, result)))
    }
    if device.wasRooted { notes.append((.review, .rooted, .cause(.rooted, of: .device))) }
    guard let worst = notes.max(by: { $0.result < $1.result }) else {
      return CheckOutcome(
        .device, .notRun, .noVerdict,
        details: details)
    }
    return CheckOutcome(
      .device, worst.result, worst.result == .pass ? .trusted : worst.cause, notes.map(\.remark),
      details: details)
  }

}

extension BankVerdict {
  fileprivate var cause: Cause {
    switch self {
    case .attestation: .attestation
    case .deviceRisk: .deviceRisk
    case .ipRisk: .ipRisk
    }
  }
}
