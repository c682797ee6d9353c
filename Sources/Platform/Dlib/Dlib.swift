// dlib's models of faces: `FaceLocator` finds a face and its landmarks, and `FaceNetwork` describes it. dlib trusts
// the files that it reads, so verify their digests first. Each lives as long as the process, on one thread.
import Basics
import CDlib
import Imaging

package struct FaceLocator {
  /// A square around a face.
  package struct Square {
    package let centre: Point
    package let side: Double
    /// 0 is where the detector's authors drew the line.
    package let confidence: Double
  }

  private let locator: OpaquePointer

  package init(landmarkModel: Bytes) { locator = face_locator_load(landmarkModel, landmarkModel.count) }

  /// Faces of about 72 pixels and more, the surest first.
  package func faces(in picture: Grey) -> [Square] {
    var squares = [face_square](repeating: face_square(), count: 64)
    let count = picture.withView { face_locator_find(locator, $0, &squares, squares.count) }
    return squares.prefix(count).map {
      Square(centre: Point($0.x, $0.y), side: $0.side, confidence: $0.confidence)
    }
  }

  /// The outer and inner corners of the eye on the picture's right, those of the other, and the nose's base.
  package func landmarks(in picture: Grey, around centre: Point, side: Double) -> [Point] {
    var numbers = [Double](repeating: 0, count: 10)
    let square = face_square(x: centre.x, y: centre.y, side: side, confidence: 0)
    picture.withView { face_locator_landmarks(locator, $0, square, &numbers) }
    return (0..<5).map { Point(numbers[2 * $0], numbers[2 * $0 + 1]) }
  }
}

package struct FaceNetwork {
  private static let side = 150
  private let network: OpaquePointer

  package init(model: Bytes) {
    network = face_network_load(model, model.count)
    // OpenCV lays the network out at its first use, which each forked job would otherwise pay for.
    _ = template(of: Picture(width: Self.side, height: Self.side, level: 0))
  }

  /// 128 numbers for an aligned face of 150 by 150 pixels.
  package func template(of chip: Picture) -> [Double] {
    precondition(chip.width == Self.side && chip.height == Self.side)
    var numbers = [Float](repeating: 0, count: 128)
    chip.withView { face_network_describe(network, $0, &numbers) }
    return numbers.map(Double.init)
  }
}
