// The arithmetic of the face match, which the check and the picture worker's evaluation share. A `FaceTemplate`
// describes one face, and a `LiveFace` is the customer's, from the selfie and the liveness frames together.

/// Biometric data: it is never stored, and only a distance to another comes out.
package struct FaceTemplate: Sendable, Equatable {
  /// The default for the greatest distance at which two faces match. On a public set of photographs, 0.45 gave 1.5
  /// false accepts in 10,000, so this leaves a margin.
  package static let passDistance = 0.43

  private let numbers: [Double]

  /// Nil unless there are 128.
  package init?(_ numbers: [Double]) {
    guard numbers.count == 128 else { return nil }
    self.numbers = numbers
  }

  /// Of at least one.
  init(meanOf templates: [FaceTemplate]) {
    numbers = templates[0].numbers.indices.map { index in
      templates.reduce(0) { $0 + $1.numbers[index] } / Double(templates.count)
    }
  }

  package func distance(to other: FaceTemplate) -> Double { squaredDistance(to: other).squareRoot() }

  func squaredDistance(to other: FaceTemplate) -> Double {
    zip(numbers, other.numbers).reduce(0) { $0 + ($1.0 - $1.1) * ($1.0 - $1.1) }
  }
}
