import Onboarding

/// The turns that a sequence of frames shows, against those that were asked for.
struct HeadTurns {
  enum Agreement {
    case followed
    /// Each turn went the other way, as through a camera that mirrors.
    case mirrored
    /// At least half were seen, and none that was not asked for.
    case partial
    case still
    case wrong
  }

  /// One for each frame; nil where the head faces the camera.
  let poses: [Challenge.Turn?]
  let seen: [Challenge.Turn]
  let agreement: Agreement

  /// A turn is a change from this person's own way of facing the camera, so a photograph of a turned head shows
  /// none.
  init(yaws: [Double], selfie: Double, asked: [Challenge.Turn], least: Double) {
    let hasFacingFrames = yaws.count > asked.count
    // In pairs, every other frame faces the camera, and the median forgives a head that came back late.
    let facing = yaws.count == 2 * asked.count ? stride(from: 0, to: yaws.count, by: 2).map { yaws[$0] } : []
    let rest = Self.median(facing) ?? (hasFacingFrames ? yaws[0] : selfie)
    let poses: [Challenge.Turn?] = yaws.map { abs($0 - rest) < least ? nil : $0 > rest ? .left : .right }
    let seen = poses.indices.compactMap { position in
      hasFacingFrames && position > 0 && poses[position - 1] == poses[position] ? nil : poses[position]
    }
    (self.poses, self.seen, agreement) = (poses, seen, Self.agreement(of: seen, with: asked))
  }

  private static func median(_ values: [Double]) -> Double? {
    let sorted = values.sorted()
    return sorted.isEmpty ? nil : (sorted[(sorted.count - 1) / 2] + sorted[sorted.count / 2]) / 2
  }

  private static func agreement(of seen: [Challenge.Turn], with asked: [Challenge.Turn]) -> Agreement {
    guard !seen.isEmpty, 2 * seen.count >= asked.count else { return .still }
    if seen == asked { return .followed }
    if seen == asked.map({ $0 == .left ? .right : .left }) { return .mirrored }
    let unmatched = asked.reduce(seen[...]) { $0.first == $1 ? $0.dropFirst() : $0 }
    return unmatched.isEmpty ? .partial : .wrong
  }
}
