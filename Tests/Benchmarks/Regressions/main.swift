// Plays releases past the product's detector, and prints the tables of docs/figures.md.
//
//     RegressionBench [RELEASES [LOOKS_A_DAY]]
import Figures
import Glibc
import Onboarding

let arguments = CommandLine.arguments.dropFirst().compactMap { Int($0) }
let releases = arguments.first ?? 1000
let looks = arguments.dropFirst().first ?? 24

func percent(_ count: Int, of total: Int) -> String { "\(Double(1000 * count / total) / 10) %" }

print("| Sound releases | Sessions a day | Reported | By a plain test |\n|---|---|---|---|")
let conditions: [(String, (inout Market) -> Void)] = [
  ("Steady customers", { _ in }),
  ("Good and bad days", { $0.dailySwing = 0.2 }),
  ("Another mix of products", { $0.laterBasicShare = 0.6 }),
]
for (name, change) in conditions {
  for volume in [100, 1000] {
    var market = Market(sessionsADay: volume, looksADay: looks)
    change(&market)
    let outcomes = (0..<releases).map(market.release)
    let shares = [outcomes.count { $0.isReported }, outcomes.count { $0.failsPlainTest }]
    print("| \(name) | \(volume) | \(shares.map { percent($0, of: releases) }.joined(separator: " | ")) |")
    fflush(nil)
  }
}

print("\n| Loss at the selfie, from 5 % to | 100 sessions a day | 1,000 a day |\n|---|---|---|")
for loss in [6, 7, 8, 10, 15, 30] {
  let cells = [100, 1000].map { volume in
    var market = Market(sessionsADay: volume, looksADay: looks)
    market.laterSelfieLoss = Double(loss) / 100
    let tried = max(1, releases / 5)
    let hours = (0..<tried).compactMap { market.release(seed: $0).foundAfterHours }.sorted()
    let median = hours.count > tried / 2 ? ", half within \(hours[tried / 2]) h" : ""
    return percent(hours.count, of: tried) + median
  }
  print("| \(loss) % | \(cells.joined(separator: " | ")) |")
  fflush(nil)
}
