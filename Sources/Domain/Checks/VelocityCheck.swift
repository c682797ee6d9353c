import JSON
import Onboarding

/// How many sessions were opened lately, this one included.
package struct Attempts: Sendable {
  package let byUser: Int
  /// Nil if the phone gave no fingerprint.
  package let fromDevice: Int?

  package init(byUser: Int, fromDevice: Int?) {
    self.byUser = byUser
    self.fromDevice = fromDevice
  }
}

/// Too many attempts from one user or one device.
package enum VelocityCheck {
  package static func run(_ attempts: Attempts, limits: CheckPolicy.Velocity) -> CheckOutcome {
    let details: JSON = [
      "hours": limits.hours, "user_sessions": attempts.byUser, "device_sessions": attempts.fromDevice,
    ]
    func excess(_ cause: Cause, _ count: Int, from source: Remark.AttemptSource, limit: Int) -> CheckOutcome {
      let remark = Remark.tooManyAttempts(from: source, count: count, hours: limits.hours, limit: limit)
      return CheckOutcome(.velocity, .review, cause, remark, details: details)
    }
    if let count = attempts.fromDevice, count > limits.sessionsOfDevice {
      return excess(.deviceAttempts, count, from: .device, limit: limits.sessionsOfDevice)
    }
    if attempts.byUser > limits.sessionsOfUser {
      return excess(.userAttempts, attempts.byUser, from: .user, limit: limits.sessionsOfUser)
    }
    let remarks: [Remark] = attempts.fromDevice == nil ? [.usualAttemptsWithoutFingerprint] : []
    return CheckOutcome(.velocity, .pass, .usual, remarks, details: details)
  }
}
