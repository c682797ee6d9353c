import JSON
import Testing

@testable import Figures

struct DetectorTests {
  private struct Traffic {
    var detector = Detector()
    var day = 0

    /// One day for each number of sessions lost at the selfie.
    mutating func play(
      _ version: String, lost: Int..., of sessions: Int = 1000, product: String = "P",
      platform: String = "ios",
      as progress: Slot.Progress = .failed
    ) {
      for lost in lost {
        var counts = Counts()
        counts[.step(.selfie, .tried)] = sessions
        counts[.step(.selfie, progress)] = lost
        day += 1
        let origin = Origin(product: product, platform: platform, sdkVersion: version)
        detector.add(Cohort(day: Day(number: day), origin: origin), packed: counts.packed)
      }
    }

    var found: [Regression] { detector.findings(on: Day(number: day)).regressions }
    var versions: [String] { found.map(\.version.description).sorted() }
  }

  @Test func itSaysWhichAndWhere() {
    var traffic = Traffic()
    traffic.play("2.10.0", lost: 150, as: .stoppedAfter)
    traffic.play("2.9.0", lost: 50, as: .stoppedAfter)
    traffic.play("2.11.0", lost: 500, platform: "web")
    #expect(traffic.found.map(\.labels) == [["sdk", "ios", "2.10.0", "selfie", "after"]])
    #expect(traffic.found.map(\.lostSessions) == [100])
    traffic.day += 7
    #expect(traffic.found.isEmpty)
  }

  @Test(arguments: [
    (50, 70, 1000, false), (50, 120, 1000, true), (120, 50, 1000, false), (0, 3, 1000, false),
    (0, 1000, 1000, true), (1000, 1000, 1000, false), (0, 29, 29, false), (50_000, 54_000, 1_000_000, false),
  ])
  func chanceAndTriflesAreNotReported(before: Int, after: Int, sessions: Int, isReported: Bool) {
    var traffic = Traffic()
    traffic.play("1.0.0", lost: before, of: sessions)
    traffic.play("2.0.0", lost: after, of: sessions)
    #expect(traffic.found.count == (isReported ? 1 : 0))
  }

  @Test func aShiftBetweenProductsIsNoRegression() {
    var traffic = Traffic()
    traffic.play("1.0.0", lost: 90, of: 9000)
    traffic.play("1.0.0", lost: 300, product: "Hard")
    traffic.play("2.0.0", lost: 10)
    traffic.play("2.0.0", lost: 2700, of: 9000, product: "Hard")
    #expect(traffic.found.isEmpty)
  }

  @Test func daysThatAlwaysVariedAskForMoreEvidence() {
    var steady = Traffic()
    var varied = Traffic()
    steady.play("1.0.0", lost: 60, 60, 60, 60)
    varied.play("1.0.0", lost: 20, 100, 30, 90)
    steady.play("2.0.0", lost: 120)
    varied.play("2.0.0", lost: 120)
    #expect(steady.found.count == 1 && varied.found.isEmpty)
  }

  @Test func aBadReleaseExcusesNoneUntilItIsTheNorm() {
    var traffic = Traffic()
    traffic.play("1.0.0", lost: 50)
    traffic.play("1.5.0", lost: 1, of: 2)
    for major in 2...5 { traffic.play("\(major).0.0", lost: 150) }
    #expect(traffic.versions == ["2.0.0", "3.0.0", "4.0.0"])
    #expect(traffic.found.allSatisfy { $0.baseline.map(\.description) == ["1.0.0"] })
  }

  /// The figure is from maximising each likelihood by search.
  @Test func theEvidenceIsTheAverageLikelihoodRatio() {
    var own = Losses()
    var earlier = Losses()
    own.add(sessions: 200, lost: 30, on: Day(number: 1))
    earlier.add(sessions: 1000, lost: 60, on: Day(number: 0))
    #expect(abs(Comparison(["P": own], with: [["P": earlier]]).evidence - 200.55) < 0.01)
  }
}
