import CardModel
import Imaging

/// The print of a straightened card, freed of shadows and of the background's colours.
struct Ink {
  /// The width at which a card's type has the size that the model learnt.
  static let cardWidth = 608
  /// No stroke is as wide as this, in pixels.
  private static let widestStroke = 15

  let grey: Grey
  /// The card as it would be without its print.
  let paper: Grey
  /// For each pixel, the share of the light that the print takes.
  let shares: [Float]

  init(_ grey: Grey) {
    self.grey = grey
    paper = grey.closed(side: Self.widestStroke)
    shares = zip(grey.pixels, paper.pixels).map { 1 - Float(max($0, 1)) / Float(max($1, 1)) }
  }

  /// How much print each row has, within those shares of the width. A background's faint pattern counts for none.
  func rows(across: ClosedRange<Double>) -> RowProfile {
    let columns = across.pixels(of: grey.width)
    let totals = (0..<grey.height).map { row in
      var total: Float = 0
      for column in columns { total += max(0, shares[row * grey.width + column] - 0.15) }
      return Double(total)
    }
    return RowProfile(totals: totals)
  }
}

/// How much print each row of a card has. Places and heights are shares of the card's height.
struct RowProfile {
  let totals: [Double]

  func amount(around middle: Double, height: Double) -> Double { totals[rows(middle, height)].reduce(0, +) }

  /// The middle of the line of about that height that has the most print, among those centred in `range`.
  func strongestLine(in range: ClosedRange<Double>, height: Double) -> Double {
    let places = stride(from: range.lowerBound, through: range.upperBound, by: 0.004)
    let best = places.max { amount(around: $0, height: height) < amount(around: $1, height: height) }
    return centre(near: best ?? range.lowerBound, height: height * 1.4)
  }

  /// The centre of gravity of the print around a place.
  func centre(near middle: Double, height: Double) -> Double {
    let rows = rows(middle, height)
    let total = totals[rows].reduce(0, +)
    guard total > 0 else { return middle }
    return rows.reduce(0) { $0 + (Double($1) + 0.5) * totals[$1] } / total / Double(totals.count)
  }

  private func rows(_ middle: Double, _ height: Double) -> Range<Int> {
    (middle - height / 2...middle + height / 2).pixels(of: totals.count)
  }
}
