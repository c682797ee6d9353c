// Finds and describes faces. A `Subject` says what a picture should show, `FaceSearch` finds its faces any way up,
// and a `Face` is one of them, aligned and measured. The trained parts stand behind `FaceModel`.
import Imaging

/// A square around a face.
package struct Sighting: Equatable {
  package var centre: Point
  package var side: Double
  /// 0 is where the detector's authors drew the line.
  package let confidence: Double

  package init(centre: Point, side: Double, confidence: Double) {
    self.centre = centre
    self.side = side
    self.confidence = confidence
  }
}

package protocol FaceModel {
  /// Upright faces of about 72 pixels and more.
  func sightings(in picture: Grey) -> [Sighting]
  /// The outer and inner corners of the eye on the picture's right, those of the other, and the nose's base.
  func landmarks(in picture: Grey, around centre: Point, side: Double) -> [Point]
  /// The face template of an aligned face of 150 by 150 pixels. Those of one person lie close together.
  func template(of chip: Picture) -> [Double]
}
