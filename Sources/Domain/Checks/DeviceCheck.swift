import JSON
import Onboarding

/// The bank's own verdicts on the device and its address, from the token. The phone's word only adds doubt.
package enum DeviceCheck {
  package static func run(riskContext: JSON, device: Device) -> Finding {
    var details: JSON = ["rooted": device.wasRooted]
    var notes: [(result: Finding.Result, code: String, sentence: String)] = []
    for verdict in BankVerdict.allCases {
      guard let result = verdict.result(in: riskContext) else { continue }
      details[verdict.rawValue] = result.json
      notes.append((result, verdict.rawValue, sentence(on: verdict, result)))
    }
    if device.wasRooted { notes.append((.review, "rooted", "Le téléphone se déclare rooté ou débridé.")) }
    guard let worst = notes.max(by: { $0.result < $1.result }) else {
      return Finding(
        .device, .notRun, code: "no_verdict", "Le jeton de la banque ne dit rien de l’appareil.",
        details: details)
    }
    return Finding(
      .device, worst.result, code: worst.result == .pass ? "trusted" : worst.code,
      notes.map(\.sentence).joined(separator: " "), details: details)
  }

  private static func sentence(on verdict: BankVerdict, _ result: Finding.Result) -> String {
    let level = result == .pass ? "faible" : result == .fail ? "élevé" : "moyen ou indéterminé"
    let outcome = result == .pass ? "a réussi" : result == .fail ? "a échoué" : "est indéterminée"
    return switch verdict {
    case .attestation: "Selon la banque, l’attestation de l’appareil \(outcome)."
    case .deviceRisk: "Selon la banque, le risque lié à l’appareil est \(level)."
    case .ipRisk: "Selon la banque, le risque lié à l’adresse IP est \(level)."
    }
  }
}
