import JSON
import Onboarding

/// How many sessions were opened lately, this one included.
package struct Attempts: Sendable {
  package let byUser: Int
  /// Nil if the phone gave no fingerprint.
  package let fromDevice: Int?

  package init(byUser: Int, fromDevice: Int?) { (self.byUser, self.fromDevice) = (byUser, fromDevice) }
}

/// Too many attempts from one user or one device.
package enum VelocityCheck {
  package static func run(_ attempts: Attempts, limits: CheckPolicy.Velocity) -> Finding {
    let details: JSON = [
      "hours": limits.hours, "user_sessions": attempts.byUser, "device_sessions": attempts.fromDevice,
    ]
    func excess(_ code: String, _ count: Int, _ source: String, limit: Int) -> Finding {
      Finding(
        .velocity, .review, code: code,
        "\(count) demandes ouvertes \(source) en \(limits.hours) h, pour un seuil de \(limit).",
        details: details)
    }
    if let count = attempts.fromDevice, count > limits.sessionsOfDevice {
      return excess("device_attempts", count, "depuis cet appareil", limit: limits.sessionsOfDevice)
    }
    if attempts.byUser > limits.sessionsOfUser {
      return excess("user_attempts", attempts.byUser, "par cet utilisateur", limit: limits.sessionsOfUser)
    }
    let reason =
      attempts.fromDevice == nil
      ? "Nombre de demandes habituel pour cet utilisateur ; l’appareil n’a pas donné d’empreinte."
      : "Nombre de demandes habituel pour cet utilisateur et cet appareil."
    return Finding(.velocity, .pass, code: "usual", reason, details: details)
  }
}
