import Figures
import Glibc
import Onboarding

/// One platform, where a release comes out every two weeks. The fourth is the one on trial.
struct Market {
  struct Outcome {
    var isReported = false
    var foundAfterHours: Int?
    var failsPlainTest = false
  }

  private struct Leg {
    let step: StepName
    var loss: Double
  }

  private static let days = 14
  private static let lossBetweenSteps = 0.01
  private static let full: KeyValuePairs<StepName, Double> = [
    .consent: 0.03, .identity: 0.07, .document: 0.11, .nfc: 0.06, .selfie: 0.05, .liveness: 0.05,
  ]
  private static let basic: KeyValuePairs<StepName, Double> = [
    .consent: 0.05, .identity: 0.12, .document: 0.2,
  ]

  let sessionsADay: Int
  let looksADay: Int
  /// The standard deviation of a day's effect on the logarithm of each step's odds of loss.
  var dailySwing = 0.0
  var laterBasicShare = 0.2
  var laterSelfieLoss: Double?

  func release(seed: Int) -> Outcome {
    srand48(seed)
    var detector = Detector()
    var outcome = Outcome()
    var earlier = Counts()
    var own = Counts()
    for number in 0..<4 * Self.days {
      let day = Day(number: number)
      let version = "4.\(number / Self.days).0"
      let isOnTrial = number >= 3 * Self.days
      let products = products(isOnTrial: isOnTrial)
      let parts = isOnTrial ? looksADay : 1
      for part in 0..<parts {
        let sessions = sessionsADay * (part + 1) / parts - sessionsADay * part / parts
        let basic = draw(sessions, isOnTrial ? laterBasicShare : 0.2)
        for (product, sessions) in zip(products, [sessions - basic, basic]) {
          let counts = walk(sessions, through: product.legs)
          let origin = Origin(product: product.name, platform: "android", appVersion: version)
          detector.add(Cohort(day: day, origin: origin), packed: counts.packed)
          if isOnTrial { own.add(counts) } else { earlier.add(counts) }
        }
        guard isOnTrial else { continue }
        let found = detector.findings(on: day).regressions.map(\.labels).filter { $0.contains(version) }
        outcome.isReported = outcome.isReported || !found.isEmpty
        outcome.failsPlainTest = outcome.failsPlainTest || Self.failsPlainTest(own, against: earlier)
        if laterSelfieLoss != nil, found.contains(where: { $0.suffix(2) == ["selfie", "during"] }) {
          // The last of those sessions is judged an hour after it began.
          outcome.foundAfterHours = 24 * (number - 3 * Self.days) + 24 * (part + 1) / parts + 1
          return outcome
        }
      }
    }
    return outcome
  }

  /// As they are on one day.
  private func products(isOnTrial: Bool) -> [(name: String, legs: [Leg])] {
    let swings = Self.full.map { _ in
      exp(dailySwing * sqrt(-2 * log(1 - drand48())) * cos(2 * .pi * drand48()))
    }
    return [("full", Self.full), ("basic", Self.basic)].map { name, losses in
      let legs = zip(losses, swings).map { usual, swing in
        let loss = isOnTrial && usual.key == .selfie ? laterSelfieLoss ?? usual.value : usual.value
        return Leg(step: usual.key, loss: loss * swing / (1 - loss + loss * swing))
      }
      return (name, legs)
    }
  }

  private func walk(_ sessions: Int, through legs: [Leg]) -> Counts {
    var counts = Counts()
    var left = sessions
    for leg in legs {
      let failed = draw(left, leg.loss)
      let stopped = draw(left - failed, Self.lossBetweenSteps)
      counts[.step(leg.step, .tried)] = left
      counts[.step(leg.step, .failed)] = failed
      counts[.step(leg.step, .stoppedAfter)] = stopped
      left -= failed + stopped
    }
    return counts
  }

  /// How many of these sessions meet a chance, by skipping from one that does to the next.
  private func draw(_ sessions: Int, _ chance: Double) -> Int {
    var count = -1
    var position = 0.0
    while position <= Double(sessions) {
      count += 1
      position += floor(log(1 - drand48()) / log1p(-chance)) + 1
    }
    return count
  }

  /// For comparison: the usual one-sided test of two proportions at 5 %, made at each step and each look.
  private static func failsPlainTest(_ own: Counts, against earlier: Counts) -> Bool {
    full.contains { step, _ in
      let tried = Slot.step(step, .tried)
      let failed = Slot.step(step, .failed)
      let count = Double(own[tried])
      let before = Double(earlier[tried])
      let rate = Double(own[failed] + earlier[failed]) / (count + before)
      let gap = Double(own[failed]) / count - Double(earlier[failed]) / before
      return count >= 30 && gap > 1.645 * sqrt(rate * (1 - rate) * (1 / count + 1 / before))
    }
  }
}
