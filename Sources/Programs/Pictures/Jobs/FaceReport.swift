import Faces
import Imaging
import JSON
import Quality

/// Where a picture's faces can be.
enum FacePlace {
  case anywhere
  /// A recognised card's front. These are the corners of its portrait's region with a little room around it, in
  /// the picture's pixels, clockwise from the portrait's own top left.
  case portrait(corners: [Point])
  /// A recognised side of a card that has no portrait.
  case nowhere
}

/// The `rotation` and `faces` of an answer.
struct FaceReport {
  private static let mostFaces = 8
  private static let mostDescribed = 3

  let picture: Picture
  let subject: Subject
  let model: any FaceModel
  /// How many of the file's pixels one of the picture's stands for.
  let toSource: Double

  func json(lookingAt place: FacePlace, levels: Grey) -> JSON {
    switch place {
    case .nowhere: return ["rotation": 0, "faces": [JSON]()]
    case .anywhere:
      let findings = FaceSearch(in: levels, of: subject, with: model).anywhere()
      let upright = picture.turned(quarters: findings.quarters)
      return ["rotation": findings.quarters * 90, "faces": faces(findings.sightings, in: upright) { $0 }]
    case .portrait(let corners):
      let portrait = Portrait(corners: corners, in: picture)
      let findings = FaceSearch(in: portrait.picture.grey, of: .document, with: model).inPortrait()
      let faces = faces(findings.sightings, in: portrait.picture, placedBy: portrait.placeInUprightPicture)
      return ["rotation": portrait.quarters * 90, "faces": faces]
    }
  }

  private func faces(_ sightings: [Sighting], in view: Picture, placedBy place: (Point) -> Point) -> [JSON] {
    sightings.prefix(Self.mostFaces).enumerated().map { rank, sighting in
      let face = Face(sighting, in: view, of: subject, model: model)
      let corner = place(sighting.centre) - sighting.side / 2
      let box = [corner.x, corner.y, sighting.side, sighting.side].map { Int(($0 * toSource).rounded()) }
      let template = rank < Self.mostDescribed ? face.template : nil
      let geometry: JSON = [
        "box": box, "eye_distance": (face.eyeDistance * toSource).millionths,
        "confidence": sighting.confidence.millionths, "yaw": face.yaw.millionths,
        "roll": face.roll.millionths,
      ]
      return geometry + face.quality.json + ["descriptor": template?.map(\.millionths)]
    }
  }
}
