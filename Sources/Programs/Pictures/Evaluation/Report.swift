import Basics
import Glibc
import JSON

package struct Report {
  private let population: Population
  private let trial: Trial

  package init(_ trial: Trial, on population: Population) {
    self.population = population
    self.trial = trial
  }

  package var text: String {
    func sentence(_ name: String, _ rate: Rate, bound: Double) -> String {
      "  \(name): \(rate.errors) in \(rate.pairs) pairs, \(rate.share.percent); "
        + "under \(bound.percent) with 95% confidence"
    }
    let frames = population.frames.isEmpty ? "" : ", with \(population.frames.count) frames"
    let pairing = population.hasDocuments ? "document against selfie\(frames)" : "each with each"
    let table = stride(from: 30, through: 70, by: 5).map { step in
      let point = trial.curve[step]
      let cells = [point.falseAccepts, point.falseRejects].map {
        "\($0.errors)".aligned(in: 11) + $0.share.percent.aligned(in: 10)
      }
      return point.threshold.fixed(2).aligned(in: 9) + cells.joined()
    }
    return """
      \(unusable.map { "\($0.path): \($0.trouble)\n" }.joined())\
      \(population.samples.count) pictures of \(population.people) people, compared \(pairing).

      threshold        false accepts        false rejects
      \(table.joined(separator: "\n"))

      At \(trial.chosen.threshold):
      \(sentence("false accepts", trial.chosen.falseAccepts, bound: trial.falseAcceptBound))
      \(sentence("false rejects", trial.chosen.falseRejects, bound: trial.falseRejectBound))
      \(advice)
      """
  }

  package var json: JSON {
    let troubles: [JSON] = unusable.map { ["path": "\($0.path)", "reason": $0.trouble] }
    return trial.chosen.json + [
      "people": population.people, "pictures": population.samples.count,
      "genuine_pairs": trial.chosen.falseRejects.pairs, "impostor_pairs": trial.chosen.falseAccepts.pairs,
      "false_accept_bound": trial.falseAcceptBound, "false_reject_bound": trial.falseRejectBound,
      "unusable": troubles, "curve": trial.curve,
    ]
  }

  /// The curve as French Excel opens it: a byte order mark, semicolons and a decimal comma.
  package var csv: String {
    let rows = trial.curve.map { point in
      let counts = [point.falseAccepts, point.falseRejects].map { ";\($0.errors);\($0.pairs)" }
      return point.threshold.fixed(2, separator: ",") + counts.joined() + "\r\n"
    }
    return "\u{FEFF}threshold;false_accepts;impostor_pairs;false_rejects;genuine_pairs\r\n" + rows.joined()
  }

  private var unusable: [Sample] { population.samples.filter { $0.view == nil } }

  private var advice: String {
    // It takes 30,000 pairs of people: more pictures of the same ones add little.
    guard population.people >= 250 else {
      return "Showing 1 false accept in 10,000 takes at least 250 people."
    }
    guard let widest = trial.curve.last(where: { $0.falseAccepts.errors * 10_000 <= $0.falseAccepts.pairs })
    else {
      return "No threshold gives 1 false accept in 10,000. Is one picture filed under two people?"
    }
    return "The widest threshold with at most 1 false accept in 10,000 is \(widest.threshold), "
      + "which rejects \(widest.falseRejects.share.percent)."
  }
}

extension OperatingPoint: JSONValue {
  var json: JSON {
    ["threshold": threshold, "false_accepts": falseAccepts.errors, "false_rejects": falseRejects.errors]
  }
}

extension Double {
  /// For a number that is not negative.
  func fixed(_ decimals: Int, separator: String = ".") -> String {
    let unit = Int(pow(10, Double(decimals)))
    let units = Int((self * Double(unit)).rounded())
    return "\(units / unit)\(separator)\((units % unit).padded(to: decimals))"
  }

  fileprivate var percent: String { (100 * self).fixed(self > 0 && self < 0.01 ? 4 : 2) + "%" }
}

extension String {
  fileprivate func aligned(in width: Int) -> String {
    String(repeating: " ", count: max(0, width - count)) + self
  }
}
