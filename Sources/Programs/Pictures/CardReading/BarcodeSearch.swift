import Imaging

/// Finds and reads a barcode on a card. ZXing is slow on a whole card and misses a code that is askew, so it is
/// given only the straightened part that looks like bars.
struct BarcodeSearch {
  private static let cell = 12
  /// The mean slope across bars, over the slope along them, as a share of the paper's brightness.
  private static let leastStriping: Float = 0.035
  /// A barcode of 18 digits covers at least this many cells.
  private static let leastCells = 24
  /// ZXing counts whole pixels, so a narrow bar must have several.
  private static let readingWidth = 1500

  /// Averaging along the bars takes noise out, but blends the rows of a PDF417. Small cells follow a shadow's
  /// edge, but turn a wide bar to noise.
  private static let attempts = [
    (averagedRows: 2, sharpening: 1.0, cell: 12), (averagedRows: 1, sharpening: 0, cell: 6),
    (averagedRows: 6, sharpening: 3, cell: 5), (averagedRows: 4, sharpening: 2.5, cell: 12),
    (averagedRows: 8, sharpening: 5, cell: 12), (averagedRows: 8, sharpening: 10, cell: 3),
  ]

  let face: CardFace

  var seesBars: Bool { Self.stripedPart(of: face.ink(), quarters: 0) != nil }

  /// Its bars may run either way on the card.
  var field: Field? {
    for quarters in [0, 1] {
      guard let box = Self.stripedPart(of: face.ink(), quarters: quarters),
        let text = read(box, quarters: quarters)
      else { continue }
      return Field(text: text, candidates: [text], box: box)
    }
    return nil
  }

  private func read(_ box: Box, quarters: Int) -> String? {
    let part = face.straightened(width: Self.readingWidth).cropped(to: box).turned(quarters: quarters)
    guard min(part.width, part.height) >= 4 * Self.cell else { return nil }
    let blur = min(5, 1.6 * Double(Self.readingWidth) / face.outline.width)
    for attempt in Self.attempts {
      let smooth = part.resized(
        width: part.width, height: max(attempt.cell, part.height / attempt.averagedRows))
      let sharp = Self.sharpened(smooth, by: attempt.sharpening, radius: blur)
      if let text = Barcode.text(in: Self.evenlyLit(sharp, cell: attempt.cell)) { return text }
    }
    return nil
  }

  /// The box around the largest patch of cells with upright stripes, or level ones for a quarter turn.
  private static func stripedPart(of ink: Ink, quarters: Int) -> Box? {
    let card = ink.grey
    let columns = card.width / cell
    let rows = card.height / cell
    var striping = [Float](repeating: 0, count: columns * rows)
    for y in 0..<rows * cell - 1 {
      for x in 0..<columns * cell - 1 {
        let across = abs(Int(card[x + 1, y]) - Int(card[x, y]))
        let down = abs(Int(card[x, y + 1]) - Int(card[x, y]))
        let excess = quarters == 0 ? across - 2 * down : down - 2 * across
        striping[y / cell * columns + x / cell] += Float(excess) / Float(Int(ink.paper[x, y]) + 10)
      }
    }
    let cells = striping.indices.filter { striping[$0] > leastStriping * Float(cell * cell) }
    // Glare or a wide bar can part a barcode along its length.
    let reach = quarters == 0 ? SIMD2(6, 1) : SIMD2(1, 6)
    let patch = largestPatch(of: cells.map { SIMD2($0 % columns, $0 / columns) }, reach: reach)
    guard patch.count >= leastCells else { return nil }
    let size = Point(Double(card.width), Double(card.height)) / Double(cell)
    let margin = quarters == 0 ? SIMD2(5, 1) : SIMD2(1, 5)
    let first = pointwiseMax(Point(patch.reduce(patch[0], pointwiseMin) &- margin) / size, .zero)
    let last = pointwiseMin(Point(patch.reduce(patch[0], pointwiseMax) &+ margin &+ 1) / size, .one)
    return Box(across: first.x...last.x, down: first.y...last.y)
  }

  private static func largestPatch(of cells: [SIMD2<Int>], reach: SIMD2<Int>) -> [SIMD2<Int>] {
    var loose = cells
    var largest: [SIMD2<Int>] = []
    while let seed = loose.popLast() {
      var patch = [seed]
      var index = 0
      while index < patch.count {
        let cell = patch[index]
        let near = loose.partition { abs($0.x - cell.x) <= reach.x && abs($0.y - cell.y) <= reach.y }
        patch += loose[near...]
        loose.removeSubrange(near...)
        index += 1
      }
      if patch.count > largest.count { largest = patch }
    }
    return largest
  }

  /// Each part stretched from its own darkest to its own lightest, which undoes a shadow or a reflection.
  private static func evenlyLit(_ part: Grey, cell: Int) -> Grey {
    func extreme(_ extreme: Grey.Extreme) -> [UInt8] {
      part.extremes(extreme, block: cell, reach: 2).resized(width: part.width, height: part.height).pixels
    }
    let lightest = extreme(.lightest)
    let darkest = extreme(.darkest)
    let levels = part.pixels.indices.map { index in
      let light = Float(lightest[index])
      let span = max(light - Float(darkest[index]), light / 4, 1)
      return UInt8(clamping: Int(230 - 200 * (light - Float(part.pixels[index])) / span))
    }
    return Grey(width: part.width, height: part.height, pixels: levels)
  }

  /// A blur takes more from narrow bars than from wide ones, and this gives it back.
  private static func sharpened(_ part: Grey, by amount: Double, radius: Double) -> Grey {
    let levels = zip(part.pixels, part.blurred(sigma: radius).pixels).map { fine, coarse in
      UInt8(clamping: Int(Double(fine) + amount * (Double(fine) - Double(coarse))))
    }
    return Grey(width: part.width, height: part.height, pixels: levels)
  }
}
