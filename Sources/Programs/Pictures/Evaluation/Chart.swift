import Glibc

/// Both error rates against the threshold, on a logarithmic scale.
package struct Chart {
  private let left = 84.0
  private let right = 690.0
  private let top = 64.0
  private let bottom = 364.0
  private let thresholds = 0.2...0.8
  private let decades = ["100%", "10%", "1%", "0.1%", "0.01%", "0.001%", "0.0001%"]
  private let trial: Trial

  package init(_ trial: Trial) { self.trial = trial }

  package var svg: String {
    let chosen = across(trial.chosen.threshold)
    let mark = line(from: (chosen, top), to: (chosen, bottom), "stroke='#222' stroke-dasharray='2 3'")
    return """
      <svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 720 420' width='720' height='420' \
      font-family='sans-serif' font-size='13' fill='#222'>
      <title>False accepts and false rejects, by threshold</title>
      <rect width='720' height='420' fill='#fff'/>
      \(grid)
      \(label("Threshold: the greatest distance that is accepted", x: (left + right) / 2, y: bottom + 44))
      \(thresholds.contains(trial.chosen.threshold) ? mark : "")
      \(curve(\.falseAccepts, "False accepts", of: "two people", legendAt: 20, "stroke='#b3261e'"))
      \(curve(\.falseRejects, "False rejects", of: "one person", legendAt: 42, "stroke='#1a5fb4' stroke-dasharray='7 4'"))
      </svg>

      """
  }

  private var grid: String {
    let rows = decades.enumerated().flatMap { decade, name in
      let y = down(pow(10, Double(-decade)))
      return [line(from: (left, y), to: (right, y)), label(name, x: left - 8, y: y + 4, anchor: "end")]
    }
    let columns = (2...8).map { Double($0) / 10 }.flatMap { threshold in
      let x = across(threshold)
      return [line(from: (x, top), to: (x, bottom)), label("\(threshold)", x: x, y: bottom + 20)]
    }
    return (rows + columns).joined(separator: "\n")
  }

  /// A logarithmic scale has no place for zero, so a line stops where its errors do.
  private func curve(
    _ rate: (OperatingPoint) -> Rate, _ name: String, of whom: String, legendAt y: Double, _ style: String
  ) -> String {
    let points = trial.curve.filter { thresholds.contains($0.threshold) && rate($0).errors > 0 }
      .map { "\(across($0.threshold).fixed(1)),\(down(rate($0).share).fixed(1))" }
    let chosen = rate(trial.chosen)
    let legend = "\(name). At \(trial.chosen.threshold): \(chosen.errors) in \(chosen.pairs) pairs of \(whom)"
    return """
      <polyline fill='none' stroke-width='2.5' stroke-linejoin='round' \(style) points='\(points.joined(separator: " "))'/>
      \(line(from: (left, y), to: (left + 29, y), "stroke-width='2.5' \(style)"))
      \(label(legend, x: left + 38, y: y + 4, anchor: "start"))
      """
  }

  private func across(_ threshold: Double) -> Double {
    left + (right - left) * max(0, threshold - thresholds.lowerBound)
      / (thresholds.upperBound - thresholds.lowerBound)
  }

  private func down(_ share: Double) -> Double {
    top + (bottom - top) * min(1, -log10(share) / Double(decades.count - 1))
  }

  private func line(
    from start: (x: Double, y: Double), to end: (x: Double, y: Double), _ style: String = "stroke='#ddd'"
  ) -> String {
    "<path d='M\(start.x.fixed(1)) \(start.y.fixed(1))L\(end.x.fixed(1)) \(end.y.fixed(1))' \(style)/>"
  }

  private func label(_ text: String, x: Double, y: Double, anchor: String = "middle") -> String {
    "<text x='\(x.fixed(1))' y='\(y.fixed(1))' text-anchor='\(anchor)'>\(text)</text>"
  }
}
