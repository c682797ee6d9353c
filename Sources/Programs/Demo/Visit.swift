import Basics
import Crypto
import JSON

/// An invented customer's way through the app, as its SDK reports it. The same number gives the same visit.
struct Visit {
  /// Each step, with its usual time and the share of customers who give up there.
  private static let steps: [(name: String, seconds: Double, drop: Double)] = [
    ("consent", 14, 0.03), ("identity", 85, 0.07), ("document", 48, 0.11), ("nfc", 26, 0.06),
    ("selfie", 17, 0.03), ("liveness", 21, 0.05),
  ]

  let product: String
  let platform: String
  let sdkVersion: String
  let appVersion: String?
  private(set) var events: [JSON] = []
  private var dice: Dice
  private var clock: Timestamp

  /// The visits cover four weeks. Half-way, the Android app gets a release that fails at the selfie.
  init(number: Int, of count: Int, endingAt end: Timestamp) {
    dice = Dice(seed: number)
    let age = 28 * (1 - (Double(number) + dice.roll()) / Double(count))
    clock = end - .minutes(10) - .seconds(age * 86_400)
    platform = ["android", "android", "android", "android", "ios", "web"][Int(dice.roll() * 6)]
    product = dice.roll() < 0.85 ? Bank.mainProduct : "COMPTE_BASIQUE"
    sdkVersion = age < 6 && platform != "android" ? "2.1.0" : "2.0.0"
    appVersion = platform == "web" ? nil : age < 14 ? "4.13.0" : "4.12.0"
    note("session.started")
    for (index, step) in Self.steps.prefix(product == Bank.mainProduct ? 6 : 3).enumerated() {
      if step.name == "nfc", platform == "web" || dice.roll() < 0.6 { continue }
      guard take(step, at: index) else { return }
    }
    note("session.submitted")
  }

  /// False if the customer gives up.
  private mutating func take(_ step: (name: String, seconds: Double, drop: Double), at index: Int) -> Bool {
    note("step.started", ["step_name": step.name, "step_index": index])
    let time = Duration.seconds(step.seconds * (0.5 + dice.roll() * dice.roll() * 2.5))
    clock = clock + time
    let usesCamera = step.name == "document" || step.name == "selfie"
    if usesCamera, dice.roll() < 0.25 {
      note("capture.quality.low", ["capture_type": step.name, "retry_count": 1])
    }
    if dice.roll() < (usesCamera ? 0.15 : 0.02) {
      note("network.retry", ["endpoint": usesCamera ? "uploads" : "steps", "attempt": 1, "delay_ms": 1000])
    }
    if step.name == "liveness", dice.roll() < 0.15 { note("liveness.failed", ["attempt": 1]) }
    let isBroken = step.name == "selfie" && platform == "android" && appVersion == "4.13.0"
    guard dice.roll() >= (isBroken ? 0.45 : step.drop) else {
      if isBroken || dice.roll() < 0.5 {
        note(
          "step.error",
          ["step_name": step.name, "error_code": usesCamera ? "E_PERM_CAMERA" : "E_UNAVAILABLE"])
      } else {
        note("session.cancelled", ["step_name": step.name])
      }
      return false
    }
    if step.name == "liveness" { note("liveness.detected") }
    note("step.completed", ["step_name": step.name, "duration_ms": time.milliseconds])
    return true
  }

  private mutating func note(_ name: String, _ payload: JSON = [:]) {
    events.append(["id": "\(events.count)", "name": name, "at": clock, "payload": payload])
  }
}

private struct Dice {
  let seed: Int
  var rolls = 0

  /// A pseudo-random number from 0 up to 1.
  mutating func roll() -> Double {
    rolls += 1
    let bytes = Digest.sha256("\(seed) \(rolls)".bytes).bytes
    return (Double(bytes[0]) * 256 + Double(bytes[1])) / 65_536
  }
}
