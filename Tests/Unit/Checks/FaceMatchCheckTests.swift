import Checks
import JSON
import Onboarding
import Testing

struct FaceMatchCheckTests {
  private func verdict(_ change: (inout SubmittedPictures) throws -> Void) throws -> String {
    var pictured = try PicturedCase()
    pictured.pictures.results[.liveness] = []
    try change(&pictured.pictures)
    return FaceMatchCheck.run(try pictured.submission, policy: FacePolicy()).verdict
  }

  @Test(arguments: [
    (0.43, "pass match"), (0.431, "review doubtful"), (0.6, "review doubtful"), (0.601, "fail mismatch"),
  ])
  func eitherPortraitCanDecide(distance: Double, expected: String) throws {
    let portrait = try look(face(distance: distance))
    #expect(try verdict { $0.results[.document] = [portrait] } == expected)
    #expect(try verdict { $0.chip = portrait } == expected)
  }

  /// The verdict on a portrait at `distance` from the selfie, with four such frames on the way between them.
  private func verdict(at distance: Double, frames: JSON) throws -> String {
    try verdict {
      $0.results[.document] = [try look(face(distance: distance)), try look()]
      $0.results[.liveness] = Array(repeating: try look(frames), count: 4)
    }
  }

  @Test func framesThatFaceTheCameraSettleADoubt() throws {
    #expect(try verdict(at: 0.48, frames: face(distance: 0.1)) == "pass match")
    #expect(try verdict(at: 0.48, frames: face(distance: 0.1, yaw: 0.2)) == "review doubtful")
    #expect(try verdict(at: 0.48, frames: face(distance: 0.1).with(["confidence": 0.1])) == "review doubtful")
  }

  @Test func framesCanAlsoRaiseADoubt() throws {
    #expect(try verdict(at: 0.4, frames: face(distance: -0.1)) == "review doubtful")
  }

  @Test func framesOfTheDocumentsOwnerDoNotHelpSomeoneElse() throws {
    #expect(try verdict(at: 0.5, frames: face(distance: 0.5)) == "review doubtful")
    #expect(try verdict(at: 0.75, frames: face(distance: 0.75)) == "fail mismatch")
  }

  @Test func framesBlendedWithTheOwnersFaceGainLittle() throws {
    #expect(try verdict(at: 0.54, frames: face(distance: 0.42)) == "review doubtful")
    #expect(try verdict(at: 0.71, frames: face(distance: 0.42)) == "fail mismatch")
  }

  @Test func thePortraitMayBeOnTheBack() throws {
    #expect(try verdict { $0.results[.document]?.reverse() } == "pass match")
  }

  @Test func onesOwnPhotographAsTheFrontOfAnothersCardIsADoubt() throws {
    let sides = [try look(face()), try look(face(distance: 0.8))]
    #expect(try verdict { $0.results[.document] = sides } == "review several_portraits")
  }

  @Test func whatMayBeNoFaceFailsNobody() throws {
    let pattern = try look(face(distance: 0.8).with(["confidence": 0.1]))
    #expect(try verdict { $0.results[.document] = [pattern, try look()] } == "review doubtful")
    #expect(try verdict { $0.results[.document] = [pattern, try look(face())] } == "pass match")
  }

  @Test func whatCouldNotBeComparedNeverPasses() throws {
    #expect(try verdict { $0.results[.selfie] = [try look()] } == "review no_face")
    #expect(try verdict { $0.results[.selfie] = [.failure(.failed)] } == "review analysis_failed")
    #expect(try verdict { $0.results[.document] = [try look(), try look()] } == "review no_portrait")
    #expect(try verdict { $0.chip = .failure(.unreadable) } == "review unreadable_picture")
    #expect(try verdict { $0.models = ["mrz": "reader"] } == "not_run no_models")
    #expect(try verdict { $0 = SubmittedPictures(otherwise: .noWorker) } == "not_run not_analysed")
    #expect(try verdict { $0 = SubmittedPictures(otherwise: .unavailable) } == "not_run worker_unavailable")
  }

  @Test func aCorruptChipDoesNotHideAMismatch() throws {
    let found = try verdict {
      $0.chip = .failure(.unreadable)
      $0.results[.document] = [try look(face(distance: 0.8))]
    }
    #expect(found == "fail mismatch")
  }

  @Test func aSecondFaceCountsIfItCouldBeTheCustomers() throws {
    let near = face(distance: 0.8, eyes: 45)
    let far = face(distance: 0.8, eyes: 44)
    #expect(try verdict { $0.results[.selfie] = [try look(face(), near)] } == "review several_faces")
    #expect(try verdict { $0.results[.selfie] = [try look(face(), far)] } == "pass match")
    #expect(try verdict { $0.results[.document] = [try look(face(), far)] } == "review several_portraits")
    // Many passports repeat the portrait, smaller.
    #expect(try verdict { $0.results[.document] = [try look(face(), face(distance: 0.5))] } == "pass match")
  }

  @Test func anAnswerOutsideTheProtocolIsRefused() {
    let faces = [
      face().with(["descriptor": [0.5]]), face().with(["descriptor": JSON.null]),
      face().with(["yaw": "left"]),
      face(distance: 1e9),
    ]
    for nonsense in faces.map({ answer([$0]) }) + [answer([]).with(["hash": "Ben Saïd"])] {
      #expect(throws: (any Error).self) { try Measures(nonsense) }
    }
  }

  @Test func exposureMayBeMissingOnlyIfItWasNotAskedFor() throws {
    let bare = answer([face()]).with(["sharpness": JSON.null])
    #expect(throws: (any Error).self) { try Measures(bare) }
    #expect(try Measures(bare, withExposure: false).faces?.count == 1)
  }
}
