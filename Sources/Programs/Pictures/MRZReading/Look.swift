import Basics

/// The characters of an MRZ, in the order of the glyph sheet.
let alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ<".bytes

extension UInt8 {
  static var filler: UInt8 { UInt8(ascii: "<") }
}

/// The small ways in which one character may differ from its template.
enum Change: Int, CaseIterable {
  case contrast, shiftX, shiftY, widen, heighten, slant, spread, blurX, blurY, blurXY

  /// The size that is usual from one character of a line to the next. Nil where any is.
  var usualSize: Float? {
    switch self {
    case .contrast: nil
    case .shiftX, .shiftY: 0.5
    case .widen: 0.04
    case .heighten, .slant: 0.025
    case .spread: 0.15
    case .blurX, .blurY: 0.4
    case .blurXY: 0.25
    }
  }
}

/// How a line was printed and photographed, in a tile's pixels.
struct Look {
  /// How far the ink has spread beyond the font's outline.
  var spread: Float = 0.1
  // The blur's covariance.
  var blurX: Float = 2.2
  var blurY: Float = 2.2
  var blurXY: Float = 0

  /// For each character, how far each pixel lies outside its outline.
  private static let outlines: [Tile] = {
    let sideBySide = 6
    let sheet = glyphSheet.bytes.split(separator: .newline).map(Bytes.init)
    return alphabet.indices.map { character in
      Tile { x, y in
        let letter = sheet[character / sideBySide * Tile.height + y][character % sideBySide * Tile.width + x]
        return letter == UInt8(ascii: ".") ? 2 : (Float(letter) - Float(UInt8(ascii: "m"))) / 8
      }
    }
  }()

  /// A character of the alphabet under this look: its derivative by each `Change`, of which the first is itself.
  func shapes(of character: Int) -> [Tile] {
    let thin = drawn(character, extraSpread: -0.1)
    let thick = drawn(character, extraSpread: 0.1)
    let glyph = Tile { y in (thin[y] + thick[y]) / 2 }
    let shiftX = Tile { y in (glyph[y, across: -1, down: 0] - glyph[y, across: 1, down: 0]) / 2 }
    let shiftY = Tile { y in (glyph[y, across: 0, down: -1] - glyph[y, across: 0, down: 1]) / 2 }
    @inline(__always) func neighbours(_ y: Int, across: Int, down: Int) -> Tile.Row {
      glyph[y, across: across, down: down] + glyph[y, across: -across, down: -down]
    }
    return Change.allCases.map { change in
      var shape =
        switch change {
        case .contrast: glyph
        case .shiftX: shiftX
        case .shiftY: shiftY
        case .widen: Tile { y in shiftX[y] * Tile.columnOffsets }
        case .heighten: Tile { y in shiftY[y] * Tile.offset(ofRow: y) }
        case .slant: Tile { y in shiftX[y] * Tile.offset(ofRow: y) }
        case .spread: Tile { y in (thick[y] - thin[y]) / 0.2 }
        case .blurX: Tile { y in neighbours(y, across: 1, down: 0) / 2 - glyph[y] }
        case .blurY: Tile { y in neighbours(y, across: 0, down: 1) / 2 - glyph[y] }
        case .blurXY:
          Tile { y in (neighbours(y, across: 1, down: 1) - neighbours(y, across: 1, down: -1)) / 4 }
        }
      shape.removeBackground()
      return shape
    }
  }

  private func drawn(_ character: Int, extraSpread: Float) -> Tile {
    let outline = Self.outlines[character]
    var tile = Tile { x, y in min(max(0.5 + spread + extraSpread - outline[y][x], 0), 1) }
    let diagonal = min(abs(blurXY), blurX, blurY)
    tile.blur(across: 1, down: blurXY < 0 ? -1 : 1, variance: diagonal)
    tile.blur(across: 1, down: 0, variance: blurX - diagonal)
    tile.blur(across: 0, down: 1, variance: blurY - diagonal)
    return tile
  }
}
