import FaceTemplates
import JSON
import Onboarding

/// The bank's thresholds for face matching and liveness. The distances suit one face model only.
package struct FacePolicy: Sendable, Equatable, JSONValue {
  package var passDistance = FaceTemplate.passDistance
  package var reviewDistance = 0.60
  /// The least change of yaw that counts as a turn of the head.
  package var turn = LiveFace.turn
  /// The most challenges for each submission. Someone with one recording could otherwise ask until its sequence
  /// comes up.
  package var challenges = 5

  package init() {}

  package func result(at distance: Double) -> Finding.Result {
    distance <= passDistance ? .pass : distance <= reviewDistance ? .review : .fail
  }

  package var json: JSON {
    [
      "pass_distance": passDistance.shown, "review_distance": reviewDistance.shown, "turn": turn.shown,
      "challenges": challenges,
    ]
  }
}
