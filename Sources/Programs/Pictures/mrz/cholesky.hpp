#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace pictures::mrz {

/// Solves the normal equations of a small least-squares problem.
template <int Size> class Cholesky {
public:
  using Vector = std::array<float, Size>;
  using Matrix = std::array<Vector, Size>;

  Cholesky() = default;

  /// Only the lower triangle is read.
  explicit Cholesky(const Matrix& matrix) {
    for (int row = 0; row < Size; ++row) {
      for (int column = 0; column <= row; ++column) {
        float rest = matrix[row][column];
        for (int k = 0; k < column; ++k) rest -= lower[row][k] * lower[column][k];
        lower[row][column] = row == column ? std::sqrt(std::max(rest, 1e-9f)) : rest / lower[column][column];
      }
    }
  }

  Vector solve(Vector values) const {
    for (int row = 0; row < Size; ++row) {
      for (int k = 0; k < row; ++k) values[row] -= lower[row][k] * values[k];
      values[row] /= lower[row][row];
    }
    for (int row = Size - 1; row >= 0; --row) {
      for (int k = row + 1; k < Size; ++k) values[row] -= lower[k][row] * values[k];
      values[row] /= lower[row][row];
    }
    return values;
  }

private:
  Matrix lower{};
};

} // namespace pictures::mrz
