import JSON
import Onboarding

/// The bank's own verdicts on the device and its address, from the token. The phone's word only adds doubt.
package enum DeviceCheck {
  private static let verdicts = [
    (field: "attestation", subject: "L’attestation de l’appareil"),
    (field: "device_risk", subject: "Le risque lié à l’appareil"),
    (field: "ip_risk", subject: "Le risque lié à l’adresse IP"),
  ]

  private static let meanings: [String: (result: Finding.Result, words: String)] = [
    "low": (.pass, "est faible"), "medium": (.review, "est moyen"), "high": (.fail, "est élevé"),
    "pass": (.pass, "a réussi"), "fail": (.fail, "a échoué"),
  ]

  package static func run(riskContext: JSON, device: Device) -> Finding {
    var details: JSON = ["rooted": device.wasRooted]
    var notes: [(result: Finding.Result, code: String, sentence: String)] = []
    for (field, subject) in verdicts where !riskContext[field].isNull {
      let word = riskContext[field].string?.lowercased() ?? ""
      let meaning = (field == "attestation") == ["pass", "fail"].contains(word) ? meanings[word] : nil
      details[field] = (meaning == nil ? "unknown" : word).json
      notes.append(
        (
          meaning?.result ?? .review, field,
          "\(subject) \(meaning?.words ?? "a une valeur inconnue") selon la banque."
        ))
    }
    if device.wasRooted { notes.append((.review, "rooted", "Le téléphone se déclare rooté ou débridé.")) }
    let worst = [Finding.Result.fail, .review, .pass].lazy.compactMap { result in
      notes.first { $0.result == result }
    }.first
    guard let worst else {
      return Finding(
        .device, .notRun, code: "no_verdict", "Le jeton de la banque ne dit rien de l’appareil.",
        details: details)
    }
    return Finding(
      .device, worst.result, code: worst.result == .pass ? "trusted" : worst.code,
      notes.map(\.sentence).joined(separator: " "), details: details)
  }
}
