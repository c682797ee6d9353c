import Glibc

/// One character's cell, straightened. Ink is positive. A row is one vector, so arithmetic is on whole rows.
struct Tile {
  typealias Row = SIMD16<Float>

  static var width: Int { 16 }
  static var height: Int { 24 }
  /// How far each column lies from the middle.
  static let columnOffsets = Row((0..<width).map { Float($0) + 0.5 - Float(width / 2) })

  private var rows: [Row]

  @inline(__always) init(row: (_ y: Int) -> Row) { rows = (0..<Self.height).map(row) }

  @inline(__always) init(pixel: (_ x: Int, _ y: Int) -> Float) {
    self.init { y in
      var row = Row()
      for x in 0..<Self.width { row[x] = pixel(x, y) }
      return row
    }
  }

  /// How far a row lies from the middle.
  static func offset(ofRow y: Int) -> Float { Float(y) + 0.5 - Float(height / 2) }

  subscript(y: Int) -> Row { rows[y] }

  /// The neighbours of a row's pixels, one step away at most. The edges are repeated.
  @inline(__always) subscript(y: Int, across across: Int, down down: Int) -> Row {
    let row = rows[min(max(y + down, 0), Self.height - 1)]
    guard across != 0 else { return row }
    var moved = row
    if across > 0 {
      for x in 0..<Self.width - 1 { moved[x] = row[x + 1] }
    } else {
      for x in 1..<Self.width { moved[x] = row[x - 1] }
    }
    return moved
  }

  func dot(_ other: Tile) -> Float {
    var sums = Row()
    for y in 0..<Self.height { sums += rows[y] * other.rows[y] }
    let half = sums.lowHalf + sums.highHalf
    return (half.lowHalf + half.highHalf).sum()
  }

  /// Convolves along a step. The variance is in steps squared.
  @inline(__always) mutating func blur(across: Int, down: Int, variance: Float) {
    let passes = Int((variance * 2).rounded(.up))
    for _ in 0..<passes {
      let share = variance / Float(passes) / 2
      self = Tile { y in
        let neighbours = self[y, across: across, down: down] + self[y, across: -across, down: -down]
        return self[y] + share * (neighbours - 2 * self[y])
      }
    }
  }

  /// Takes out what says nothing of the character: the paper's tone and slope, and the neighbours' blurred ink.
  mutating func removeBackground() { remove(Self.backgrounds) }

  /// The shapes must be orthonormal.
  private mutating func remove(_ shapes: [Tile]) {
    for index in shapes.indices {
      let share = dot(shapes[index])
      for y in 0..<Self.height { rows[y] -= share * shapes[index].rows[y] }
    }
  }

  private static let backgrounds: [Tile] = {
    func body(_ y: Int) -> Float { min(max((10 - abs(offset(ofRow: y))) / 4, 0), 1) }
    let shapes = [
      Tile { _, _ in 1 }, Tile { x, _ in Float(x) }, Tile { _, y in Float(y) },
      Tile { x, y in body(y) * expf(Float(-x)) }, Tile { x, y in body(y) * expf(Float(x + 1 - width)) },
    ]
    return shapes.reduce(into: []) { basis, shape in
      var rest = shape
      rest.remove(basis)
      let length = rest.dot(rest).squareRoot()
      basis.append(Tile { y in rest[y] / length })
    }
  }()
}
