import Checks
import JSON
import Onboarding

/// The rates that `calibrate cards` reports: for the honest cases, for those that should be flagged, and for each kind.
struct CardReport {
  /// How often something happened, with Wilson's 95% interval.
  private struct Rate: JSONValue {
    let count: Int
    let total: Int

    private var share: Double { Double(count) / Double(total) }

    private var interval: [Double] {
      let z = 1.96
      let trials = Double(total)
      let centre = Double(count) + z * z / 2
      let spread = z * (trials * share * (1 - share) + z * z / 4).squareRoot()
      return [centre - spread, centre + spread].map { min(1, max(0, $0 / (trials + z * z))) }
    }

    var json: JSON {
      func rounded(_ value: Double) -> Double { (value * 1e5).rounded() / 1e5 }
      return ["count": count, "rate": rounded(share), "interval": interval.map(rounded)]
    }

    var text: String {
      func percent(_ value: Double) -> String { "\((value * 1000).rounded() / 10)%" }
      return "\(count), \(percent(share)) (\(interval.map(percent).joined(separator: " to ")))"
    }
  }

  private struct Group: JSONValue {
    let name: String
    let trials: [CardTrial]

    private func rate(_ test: (CardTrial) -> Bool) -> Rate {
      Rate(count: trials.count(where: test), total: trials.count)
    }

    /// Each list of rates, under its name.
    private var sections: [(name: String, rates: [(name: String, rate: Rate)])] {
      func results(_ check: KeyPath<CardTrial, CheckOutcome>) -> [(String, Rate)] {
        Finding.Result.allCases.map { result in
          (result.rawValue, rate { $0[keyPath: check].result == result })
        }
          + [("flagged", rate { $0[keyPath: check].result != .pass })]
      }
      func codes(_ check: KeyPath<CardTrial, CheckOutcome>) -> [(String, Rate)] {
        Cause.allCases.map { cause in (cause.rawValue, rate { $0[keyPath: check].cause == cause }) }
          .filter { $0.1.count > 0 }
      }
      let signs = TamperingSign.Kind.allCases.map { kind in
        (kind.rawValue, rate { $0.signs.contains { $0.kind == kind } })
      }
      return [
        ("card", results(\.card)), ("card_codes", codes(\.card)), ("document_picture", results(\.picture)),
        ("document_picture_codes", codes(\.picture)), ("signs", signs),
        ("either", [("flagged", rate(\.isFlagged))]),
      ]
    }

    var json: JSON {
      let rates = sections.map {
        JSON.Member($0.name, .object($0.rates.map { JSON.Member($0.name, $0.rate.json) }))
      }
      return .object([JSON.Member("cases", trials.count.json)] + rates)
    }

    var text: String {
      let rows = sections.flatMap { section in
        section.rates.filter { $0.rate.count > 0 || section.name == "card" }
          .map { ("\(section.name) \($0.name)", $0.rate.text) }
      }
      return "\(name): \(trials.count) \(trials.count == 1 ? "case" : "cases")\n" + table(rows)
    }
  }

  private let trials: [CardTrial]
  private let expectations: [Group]
  private let kinds: [Group]

  init(_ trials: [CardTrial]) {
    func groups(by label: (CardSample) -> String?) -> [Group] {
      Set(trials.compactMap { label($0.sample) }).sorted().map { name in
        Group(name: name, trials: trials.filter { label($0.sample) == name })
      }
    }
    self.trials = trials
    expectations = groups { $0.expected.rawValue }.reversed()
    kinds = groups { $0.kind }
  }

  var json: JSON {
    func object(_ groups: [Group]) -> JSON { .object(groups.map { JSON.Member($0.name, $0.json) }) }
    return ["cases": trials.count, "expected": object(expectations), "kinds": object(kinds), "rows": trials]
  }

  var text: String {
    let groups = expectations.map { "Expected \($0.text)" } + kinds.map { "Kind \($0.text)" }
    return (groups + ["Each line has a count, its rate and a 95% interval."]).joined(separator: "\n")
  }
}
