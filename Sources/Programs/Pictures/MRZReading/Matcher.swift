/// What one tile looks like.
struct Match {
  /// For each character of the alphabet, the share of the tile that it leaves unexplained, from 0 to 1.
  fileprivate(set) var misfits = [Float](repeating: 1, count: alphabet.count)
  fileprivate var best = 0
  fileprivate var changes = Matcher.Equations.Vector(repeating: 0)

  var character: UInt8 { alphabet[best] }
  var misfit: Float { misfits[best] }

  /// How the tile differs from the best template. The contrast is in grey levels.
  subscript(change: Change) -> Float { changes[change.rawValue] }
}

/// Compares a tile with each character of OCR-B as it would appear under one look, by tangent distance.
struct Matcher {
  enum Stage {
    /// Quick and lenient, since the frames and the look are not right yet.
    case fitting
    case deciding
  }

  /// One unknown for each `Change`.
  typealias Equations = Cholesky<10>

  private struct Template {
    let shapes: [Tile]
    /// Of the contrast and the two shifts, which are enough to tell the characters worth a full comparison.
    let roughEnergies: SIMD3<Float>
    let equations: Equations
  }

  /// A change of its usual size costs as much as leaving this share of the tile unexplained.
  private static let changeCost: Float = 0.001
  /// The variance of a blur that takes out the grain, and the details in which cuts of the font differ.
  private static let softening: Float = 0.5

  private let templates: [Template]
  private let contenders: Int

  init(_ look: Look, _ stage: Stage) {
    let slack: Float = stage == .fitting ? 3 : 1
    contenders = stage == .fitting ? 7 : alphabet.count
    templates = alphabet.indices.map { character in
      let shapes = look.shapes(of: character)
      var products = Equations.Matrix(repeating: .init(repeating: 0))
      for (row, change) in Change.allCases.enumerated() {
        for column in 0...row { products[row][column] = shapes[row].dot(shapes[column]) }
        guard let usual = change.usualSize else { continue }
        products[row][row] += Self.changeCost * products[0][0] / (usual * usual * slack * slack)
      }
      let energies = SIMD3(products[0][0], products[1][1], products[2][2])
      return Template(shapes: shapes, roughEnergies: energies, equations: Equations(products))
    }
  }

  func match(_ cell: Tile) -> Match {
    var tile = cell
    tile.blur(across: 1, down: 0, variance: Self.softening)
    tile.blur(across: 0, down: 1, variance: Self.softening)
    tile.removeBackground()
    let energy = tile.dot(tile) + 1
    var match = Match()
    for character in likeliestCharacters(for: tile) {
      let shapes = templates[character].shapes
      let products = Equations.Vector { tile.dot(shapes[$0]) }
      let amounts = templates[character].equations.solve(products)
      let contrast = amounts[0]
      guard contrast >= 1 else { continue }
      let misfit = 1 - products.indices.reduce(0) { $0 + amounts[$1] * products[$1] } / energy
      if misfit < match.misfit {
        match.best = character
        match.changes = Equations.Vector { $0 == 0 ? contrast : amounts[$0] / contrast }
      }
      match.misfits[character] = misfit
    }
    return match
  }

  private func likeliestCharacters(for tile: Tile) -> [Int] {
    var ranked: [(character: Int, promise: Float)] = []
    for character in templates.indices {
      let shapes = templates[character].shapes
      let likeness = tile.dot(shapes[0])
      guard likeness > 0 else { continue }
      let products = SIMD3(likeness, tile.dot(shapes[1]), tile.dot(shapes[2]))
      ranked.append((character, (products * products / templates[character].roughEnergies).sum()))
    }
    return ranked.sorted { $0.promise > $1.promise }.prefix(contenders).map { $0.character }
  }
}
