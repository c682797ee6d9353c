import CardModel
import Imaging

/// One line of print, cut out and prepared for the model as `training/strips.py` prepares one.
struct Strip {
  private static let margin = 14
  /// OpenCV sets its layers up again for each new width, so there are few.
  static let widthStep = 64

  let width: Int
  /// Row by row, from 0 for paper to 1 for the darkest print.
  let shares: [Float]
  let box: Box
  /// A reflection lies on the line or at its end, and may hide letters.
  let hasGlare: Bool

  /// Nil if there is no print. The line starts within `across`, and may run on as far left as `leftmost`.
  init?(_ ink: Ink, middle: Double, across: ClosedRange<Double>, leftmost: Double) {
    let cardWidth = ink.grey.width
    let top = Int(middle * Double(ink.grey.height)) - CardModel.stripMiddle
    let rows = (top..<top + CardModel.stripHeight).clamped(to: 0..<ink.grey.height)
    let body = (top + 16..<top + 35).clamped(to: rows)
    let allowed = (leftmost...across.upperBound).pixels(of: cardWidth)
    var darkest = [Float](repeating: 0, count: cardWidth)
    var isRule = [Bool](repeating: false, count: cardWidth)
    for column in allowed {
      // The edge of the card, or of its portrait, runs through the whole strip. No letter does.
      isRule[column] = rows.count { ink.shares[$0 * cardWidth + column] > 0.12 } > rows.count * 9 / 10
      darkest[column] = isRule[column] ? 0 : body.reduce(0) { max($0, ink.shares[$1 * cardWidth + column]) }
    }
    guard let printed = Self.printedColumns(darkest, within: across.pixels(of: cardWidth)) else { return nil }
    let columns = (printed.lowerBound - Self.margin..<printed.upperBound + Self.margin).clamped(to: allowed)

    width = ((columns.count + 8) / Self.widthStep + 1) * Self.widthStep
    let left = columns.upperBound + 4 - width
    var shares = [Float](repeating: 0, count: width * CardModel.stripHeight)
    for row in rows {
      for column in columns where !isRule[column] {
        shares[(row - top) * width + column - left] = ink.shares[row * cardWidth + column]
      }
    }
    let peak = max(0.15, shares.max() ?? 0)
    self.shares = shares.map { $0 / peak }
    box = Box(
      across: Double(columns.lowerBound) / Double(cardWidth)...Double(columns.upperBound) / Double(cardWidth),
      down: max(0, middle - 0.06)...min(1, max(0, middle + 0.055)))
    hasGlare = Self.hasGlare(
      ink.paper, from: printed.lowerBound, to: printed.upperBound, row: body.lowerBound + 9)
  }

  private static func printedColumns(_ darkest: [Float], within columns: Range<Int>) -> Range<Int>? {
    let least = max(0.12, (darkest[columns].max() ?? 0) * 0.3)
    guard var first = columns.first(where: { darkest[$0] > least }),
      let last = columns.last(where: { darkest[$0] > least })
    else { return nil }
    while let further = (max(0, first - margin)..<first).first(where: { darkest[$0] > least }) {
      first = further
    }
    return first..<last + 1
  }

  /// A scan is white all over, so only white that stands out from the rest of the row counts.
  private static func hasGlare(_ paper: Grey, from first: Int, to last: Int, row: Int) -> Bool {
    let whole = paper.cropped(left: paper.width / 3, top: row, width: paper.width, height: 1)
    let near = paper.cropped(left: first - 2 * margin, top: row, width: last - first + 2 * margin, height: 1)
    return near.level(atShare: 0.95) > max(248, whole.level(atShare: 0.1) + 30)
  }
}
