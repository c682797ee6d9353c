import Basics
import Glibc
import Imaging

extension Grey {
  /// Sixteen hexadecimal digits, most of whose bits outlive resizing and compression: the signs of the picture's
  /// lowest frequencies. Sessions store it, so a release must not move it by more than a bit or two.
  package var perceptualHash: String {
    let side = 32
    let small = fitted(within: 256).tentAveraged(side: side)
    let waves = (1...8).map { frequency in
      (0..<side).map { cos(Double.pi * (Double($0) + 0.5) * Double(frequency) / Double(side)) }
    }
    let across = waves.map { wave in small.map { dot($0, wave) } }
    return waves.map { wave in across.reduce(UInt8(0)) { $0 << 1 | (dot($1, wave) > 0.5 ? 1 : 0) } }.hex
  }

  /// Rows of whole levels, each a mean in which a pixel counts less the further it lies from the centre.
  private func tentAveraged(side: Int) -> [[Double]] {
    func resampled(_ line: [Double]) -> [Double] {
      let step = Double(line.count) / Double(side)
      let reach = max(1, step)
      return (0..<side).map { index in
        let centre = (Double(index) + 0.5) * step - 0.5
        let span = max(0, Int((centre - reach).rounded(.up)))...min(line.count - 1, Int(centre + reach))
        let weights = span.map { reach - abs(Double($0) - centre) }
        return dot(line[span], weights) / weights.reduce(0, +)
      }
    }
    let rows = (0..<height).map { y in resampled((0..<width).map { Double(self[$0, y]) }) }
    let columns = (0..<side).map { x in resampled(rows.map { $0[x] }) }
    return (0..<side).map { y in columns.map { $0[y].rounded() } }
  }
}

private func dot(_ first: some Sequence<Double>, _ second: [Double]) -> Double {
  zip(first, second).reduce(0) { $0 + $1.0 * $1.1 }
}
