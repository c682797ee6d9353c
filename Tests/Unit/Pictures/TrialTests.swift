import Confinement
import FaceTemplates
import Testing

@testable import Evaluation

struct TrialTests {
  private func sample(_ path: String, person: Int, at place: Double?) -> Sample {
    let template = place.flatMap { FaceTemplate([$0] + Array(repeating: 0, count: 127)) }
    return Sample(path: RawPath(path), person: person, view: template.map { LiveFace.View($0, yaw: 0) })
  }

  @Test func framesHelpOnlyTheSelfieOfTheirFolder() throws {
    let samples = [
      sample("a/document", person: 0, at: 0.47), sample("a/1/selfie", person: 0, at: 0),
      sample("a/2/selfie", person: 0, at: 0), sample("a/wall", person: 0, at: nil),
      sample("b/selfie", person: 1, at: 0.8),
    ]
    let population = Population(
      people: 2, samples: samples, frames: [sample("a/1/frame", person: 0, at: 0.1)])
    let trial = try Trial(population, threshold: 0.43)
    #expect(trial.chosen.falseRejects == Rate(errors: 2, pairs: 3))
    #expect(trial.chosen.falseAccepts == Rate(errors: 1, pairs: 1))
    #expect([30, 50].map { trial.curve[$0].falseRejects.errors } == [3, 1])
  }

  @Test func noErrorInManyTriesIsBoundedByTheRuleOfThree() {
    #expect(abs(Tally.exactBound(errors: 0, tries: 30_000) * 30_000 - 3) < 0.01)
  }
}
