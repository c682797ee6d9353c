import Basics
import FaceTemplates

struct Rate: Equatable {
  var errors = 0
  var pairs = 0

  var share: Double { Double(errors) / Double(pairs) }
}

struct OperatingPoint {
  /// A distance up to this one is accepted.
  let threshold: Double
  /// Among the pairs of two people in which both faces were found.
  var falseAccepts: Rate
  /// Among all pairs of one person: a picture without a face is a rejection.
  var falseRejects: Rate
}

/// Every pair of a population's pictures, compared.
package struct Trial {
  private static let steps = 100

  let chosen: OperatingPoint
  // What each rate stays under, with 95% confidence.
  let falseAcceptBound: Double
  let falseRejectBound: Double
  /// From 0 to 1, by hundredths.
  let curve: [OperatingPoint]

  package init(_ population: Population, threshold: Double) throws {
    var genuine = Tally()
    var impostor = Tally()
    // How many pairs each step of the curve is the first to accept.
    var genuineFrom = [Int](repeating: 0, count: Self.steps + 2)
    var impostorFrom = genuineFrom
    let samples = population.samples
    let isDocument = samples.map(\.isDocument)
    let hasDocuments = population.hasDocuments
    let faces = population.liveFaces(passDistance: threshold)
    for first in samples.indices {
      for second in first + 1..<samples.count where !hasDocuments || isDocument[first] != isDocument[second] {
        let portrait = samples[isDocument[first] ? first : second].view?.template
        let distance =
          portrait.flatMap { faces[isDocument[first] ? second : first]?.distance(to: $0) } ?? .infinity
        let people = Tally.People(first: samples[first].person, second: samples[second].person)
        let step = Int(min(Double(Self.steps + 1), (distance * Double(Self.steps)).rounded(.up)))
        if people.first == people.second {
          genuine.add(people, isError: distance > threshold)
          genuineFrom[step] += 1
        } else if distance.isFinite {
          impostor.add(people, isError: distance <= threshold)
          impostorFrom[step] += 1
        }
      }
    }
    guard genuine.total.pairs > 0 else {
      throw Failure(
        hasDocuments ? "nobody has both a document and another picture" : "nobody has two pictures")
    }
    guard impostor.total.pairs > 0 else { throw Failure("faces were found for fewer than two people") }

    chosen = OperatingPoint(threshold: threshold, falseAccepts: impostor.total, falseRejects: genuine.total)
    falseAcceptBound = impostor.upperBound(people: population.people)
    falseRejectBound = genuine.upperBound(people: population.people)
    curve = (0...Self.steps).map { step in
      OperatingPoint(
        threshold: Double(step) / Double(Self.steps),
        falseAccepts: Rate(errors: impostorFrom[...step].reduce(0, +), pairs: impostor.total.pairs),
        falseRejects: Rate(errors: genuineFrom[(step + 1)...].reduce(0, +), pairs: genuine.total.pairs))
    }
  }
}
