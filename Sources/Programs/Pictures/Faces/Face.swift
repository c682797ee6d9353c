import Glibc
import Imaging
import Quality

/// One face of an upright picture, measured from its landmarks.
package struct Face {
  /// Every face is examined at this size, so that whole-pixel landmarks are fine enough for a small one too.
  private static let workingSide = 200.0
  private static let chipSide = 150

  /// In the picture's pixels.
  package let eyeDistance: Double
  /// How far the nose lies to the picture's right of the eyes' middle, in eye distances.
  package let yaw: Double
  /// Clockwise degrees.
  package let roll: Double
  package let quality: Quality
  /// The face as the network takes it.
  private let chip: Picture
  private let subject: Subject
  private let model: any FaceModel

  package init(_ sighting: Sighting, in picture: Picture, of subject: Subject, model: any FaceModel) {
    let corner = pointwiseMax((sighting.centre - sighting.side).rounded(.down), .zero)
    let size = sighting.centre + sighting.side - corner
    let factor = Self.workingSide / sighting.side
    let closeUp = picture.cropped(
      left: Int(corner.x), top: Int(corner.y), width: Int(size.x), height: Int(size.y)
    )
    .scaled(by: factor)
    let centre = (sighting.centre - corner) * factor
    let points = Self.meanLandmarks(
      in: closeUp.grey, around: subject.landmarkShifts.map { centre + $0 }, model: model)
    let rightEye = (points[0] + points[1]) / 2
    let leftEye = (points[2] + points[3]) / 2
    let eyeLine = rightEye - leftEye
    let nose = points[4] - (leftEye + rightEye) / 2

    self.subject = subject
    self.model = model
    eyeDistance = eyeLine.length / factor
    yaw = nose.dot(eyeLine) / max(1, eyeLine.dot(eyeLine))
    roll = atan2(eyeLine.y, eyeLine.x) * 180 / .pi
    chip = closeUp.straightened(
      corners: Self.chipCorners(for: points), width: Self.chipSide, height: Self.chipSide, surround: .black)
    // From the brows to the mouth, without the hair or what is behind.
    quality = Quality(ofFace: chip.cropped(left: 35, top: 30, width: 80, height: 90))
  }

  package var template: [Double] {
    // A slight blur takes most of a security pattern away.
    let chip = chip.blurred(sigma: subject.isPrinted ? 1.8 : 0)
    let template = model.template(of: chip)
    // Averaging with the mirror image steadies a template, at twice the cost. A case has many frames.
    guard subject != .frame else { return template }
    return zip(template, model.template(of: chip.mirrored)).map { ($0 + $1) / 2 }
  }

  private static func meanLandmarks(in picture: Grey, around centres: [Point], model: any FaceModel)
    -> [Point]
  {
    let answers = centres.map { model.landmarks(in: picture, around: $0, side: workingSide) }
    return answers[0].indices.map { index in answers.reduce(.zero) { $0 + $1[index] } / Double(answers.count)
    }
  }

  /// The square that, turned and scaled, brings the landmarks closest to where the network's training had them.
  static func chipCorners(for landmarks: [Point]) -> [Point] {
    // In pixels of the chip, from the middle of the five.
    let trained: [Point] = [
      [36.95, -8.91], [15.60, -7.36], [-36.95, -8.89], [-15.60, -7.35], [0, 32.52],
    ]
    let trainedMiddle = Point(74.51, 55.76)
    let middle = landmarks.reduce(.zero, +) / Double(landmarks.count) + 0.5
    let spread = trained.reduce(0) { $0 + $1.dot($1) }
    let across =
      zip(landmarks, trained).reduce(Point.zero) { $0 + Point($1.0.dot($1.1), $1.0.dot($1.1.turned)) }
      / spread
    let unitSquare: [Point] = [[0, 0], [1, 0], [1, 1], [0, 1]]
    return unitSquare.map { corner in
      let offset = corner * Double(chipSide) - trainedMiddle
      return middle + across * offset.x + across.turned * offset.y
    }
  }
}
