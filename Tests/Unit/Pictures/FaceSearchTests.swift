import Imaging
import Testing

@testable import Faces

struct FaceSearchTests {
  /// Sees faces when the picture stands taller than wide, and notes the width of each picture that it is shown.
  private final class Detector: FaceModel {
    let faces: [Sighting]
    var widths: [Int] = []

    init(_ faces: Sighting...) { self.faces = faces }

    func sightings(in picture: Grey) -> [Sighting] {
      widths.append(picture.width)
      return picture.height > picture.width ? faces : []
    }
    func landmarks(in picture: Grey, around centre: Point, side: Double) -> [Point] { [] }
    func template(of chip: Picture) -> [Double] { [] }
  }

  private let upright = Grey(width: 480, height: 640, level: 100)

  private func face(side: Double, confidence: Double = 1, x: Double = 124) -> Sighting {
    Sighting(centre: [x, 124], side: side, confidence: confidence)
  }

  @Test func aLargeUprightSelfieTakesOneLook() {
    let detector = Detector(face(side: 150))
    let findings = FaceSearch(in: upright, of: .selfie, with: detector).anywhere()
    #expect(findings.sightings == [Sighting(centre: [200, 200], side: 300, confidence: 1)])
    #expect(detector.widths.count == 1)
  }

  @Test func aSmallerFaceIsFollowedByALookForOneHalfAsLarge() {
    let detector = Detector(face(side: 96))
    _ = FaceSearch(in: upright, of: .selfie, with: detector).anywhere()
    #expect(detector.widths == [240 + 48, 360 + 48])
  }

  @Test func aPictureOnItsSideIsTurned() {
    let detector = Detector(face(side: 150))
    #expect(FaceSearch(in: upright.turned(quarters: 3), of: .frame, with: detector).anywhere().quarters == 1)
  }

  @Test func anUnlikelySecondFaceIsDropped() {
    let detector = Detector(
      face(side: 80), face(side: 200, confidence: 0.2), face(side: 100, confidence: 0.3))
    #expect(
      FaceSearch(in: upright, of: .frame, with: detector).anywhere().sightings.map(\.side) == [200, 160])
  }

  @Test func theChipFollowsTheFacesTurnAndSize() {
    let level: [Point] = [[36.95, -8.91], [15.60, -7.36], [-36.95, -8.89], [-15.60, -7.35], [0, 32.52]]
    let corners = Face.chipCorners(for: level.map { $0.turned * 2 + 500 })
    #expect((corners[1] - corners[0] - Point(0, 300)).length < 0.5)
  }

  @Test func aSidewaysPortraitIsPlacedInTheUprightPhotograph() {
    let photograph = Picture(width: 100, height: 200, level: 0)
    let portrait = Portrait(corners: [[90, 10], [90, 40], [50, 40], [50, 10]], in: photograph)
    #expect([portrait.quarters, portrait.picture.width, portrait.picture.height] == [3, 30, 40])
    #expect(portrait.placeInUprightPicture([0, 0]) == [10, 10])
  }
}
