/// Solves the normal equations of a small least-squares problem. A picture takes some 100,000 solutions, each
/// shorter than a call to OpenCV.
struct Cholesky<let size: Int> {
  typealias Vector = InlineArray<size, Float>
  typealias Matrix = InlineArray<size, Vector>

  private var lower: Matrix

  /// Only the lower triangle is read.
  init(_ matrix: Matrix) {
    lower = matrix
    for row in 0..<size {
      for column in 0...row {
        var rest = matrix[row][column]
        for k in 0..<column { rest -= lower[row][k] * lower[column][k] }
        lower[row][column] = row == column ? max(rest, 1e-9).squareRoot() : rest / lower[column][column]
      }
    }
  }

  func solve(_ values: Vector) -> Vector {
    var values = values
    for row in 0..<size {
      for k in 0..<row { values[row] -= lower[row][k] * values[k] }
      values[row] /= lower[row][row]
    }
    for row in (0..<size).reversed() {
      for k in row + 1..<size { values[row] -= lower[k][row] * values[k] }
      values[row] /= lower[row][row]
    }
    return values
  }
}
