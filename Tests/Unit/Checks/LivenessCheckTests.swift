import Checks
import JSON
import Onboarding
import Testing

struct LivenessCheckTests {
  private func verdict(of pictured: PicturedCase) throws -> String {
    LivenessCheck.run(try pictured.submission, policy: FacePolicy()).verdict
  }

  private func verdict(_ change: (inout PicturedCase) throws -> Void) throws -> String {
    var pictured = try PicturedCase()
    try change(&pictured)
    return try verdict(of: pictured)
  }

  private func verdict(fourthFrame frame: PictureResult) throws -> String {
    try verdict { $0.pictures.results[.liveness]?[3] = frame }
  }

  @Test func onlyTheSequenceThatWasAskedForPasses() throws {
    let asked = try PicturedCase()
    for bits in 0..<16 {
      var pictured = asked
      let turns: [Challenge.Turn] = (0..<4).map { bits >> $0 & 1 == 0 ? .left : .right }
      try pictured.film(turns)
      let isMirrored = zip(turns, asked.asked).allSatisfy { $0 != $1 }
      let expected = turns == asked.asked ? "pass live" : isMirrored ? "review mirrored" : "fail wrong_turns"
      #expect(try verdict(of: pictured) == expected)
    }
  }

  @Test func aTurnIsMeasuredFromWhereTheHeadRests() throws {
    #expect(try verdict { try $0.film($0.asked, rest: 0.15) } == "pass live")
    #expect(try verdict { try $0.film($0.asked, rest: 0.25, by: 0) } == "fail no_turn")
    #expect(try verdict { try $0.film($0.asked, by: 0.11) } == "fail no_turn")
  }

  @Test func oneMissedTurnIsADoubt() throws {
    #expect(
      try verdict { try $0.film([nil, $0.asked[1], $0.asked[2], $0.asked[3]]) } == "review turns_doubtful")
  }

  @Test func aHeadThatComesBackLateOrTooFarStillPasses() throws {
    for yaws in [(0.24, 0.24), (-0.24, -0.24), (-0.14, 0.14)] {
      let found = try verdict {
        $0.pictures.results[.liveness]?[2] = try look(face(yaw: yaws.0))
        $0.pictures.results[.liveness]?[4] = try look(face(yaw: yaws.1))
      }
      #expect(found == "pass live")
    }
  }

  @Test func aTurnedHeadFarFromTheSelfieIsOnlyADoubt() throws {
    let found = try verdict {
      let yaw = $0.asked[1] == .left ? 0.3 : -0.3
      $0.pictures.results[.liveness]?[3] = try look(face(distance: 0.7, yaw: yaw))
    }
    #expect(found == "review face_doubtful")
  }

  @Test func everyFrameMustShowTheSelfiesFace() throws {
    #expect(try verdict(fourthFrame: look(face(distance: 0.7))) == "fail other_face")
    #expect(try verdict(fourthFrame: look()) == "review no_face")
    #expect(try verdict(fourthFrame: .failure(.failed)) == "review analysis_failed")
    #expect(
      try verdict { $0.pictures.results[.liveness]?[0] = try look(face(distance: 0.5)) }
        == "review face_doubtful")
  }

  @Test func framesFromBeforeTheChallengeAreAReplay() throws {
    #expect(try verdict(of: PicturedCase(uploadsFramesFirst: true)) == "fail replayed")
    #expect(
      try verdict { $0.pictures.frameCandidates = [try PicturedCase().customer.session] } == "fail replayed")
  }

  @Test(arguments: [("00", "fail replayed"), ("03", "fail replayed"), ("07", "pass live")])
  func framesThatWereSavedAgainAreKnownByTheirPrints(take: String, expected: String) throws {
    let found = try verdict {
      $0.pictures.frameCandidates = [try PicturedCase(padding: 30).checked]
      let unchanged = $0.pictures.results[.liveness]![0]
      try $0.film($0.asked, take: take)
      $0.pictures.results[.liveness]?[0] = unchanged
    }
    #expect(found == expected)
  }

  @Test func aLookUpCountsOnlyIfTheOtherRecordAgrees() throws {
    #expect(
      try verdict { $0.pictures.frameCandidates = [try PicturedCase(padding: 30).customer.session] }
        == "pass live")
    #expect(try verdict { $0.pictures.frameCandidates = [nil] } == "review similar_frames")
  }

  @Test func drawingManyChallengesIsADoubt() throws {
    #expect(try verdict(of: PicturedCase(challenges: 4)) == "pass live")
    #expect(try verdict(of: PicturedCase(challenges: 5)) == "review many_challenges")
  }

  @Test func aChallengeAsksForBothWays() {
    #expect((0..<200).allSatisfy { _ in Set(Challenge.random(.liveness, expiresAt: .noon).turns).count == 2 })
  }
}
