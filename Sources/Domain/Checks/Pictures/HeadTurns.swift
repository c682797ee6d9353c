import Onboarding

/// The turns that a sequence of frames shows, against those that were asked for.
struct HeadTurns {
  enum Agreement {
    case followed
    /// Each turn went the other way, as through a camera that mirrors.
    case mirrored
    /// At least half were seen, and none that was not asked for, unless through a mirror.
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
    // In pairs, every other frame should face the camera. A head may come back late or too far, so those frames
    // only give the pose at rest: the one nearest the selfie's.
    let isPaired = yaws.count == 2 * asked.count
    let facing = isPaired ? stride(from: 0, to: yaws.count, by: 2).map { yaws[$0] } : []
    let rest = facing.min { abs($0 - selfie) < abs($1 - selfie) } ?? (hasFacingFrames ? yaws[0] : selfie)
    let poses: [Challenge.Turn?] = yaws.map { abs($0 - rest) < least ? nil : $0 > rest ? .left : .right }
    let seen: [Challenge.Turn] = poses.indices.compactMap { position in
      if isPaired { return position % 2 == 1 ? poses[position] : nil }
      return hasFacingFrames && position > 0 && poses[position - 1] == poses[position] ? nil : poses[position]
    }
    self.poses = poses
    self.seen = seen
    agreement = Self.agreement(of: seen, with: asked)
  }

  private static func agreement(of seen: [Challenge.Turn], with asked: [Challenge.Turn]) -> Agreement {
    guard !seen.isEmpty, 2 * seen.count >= asked.count else { return .still }
    if seen == asked { return .followed }
    let mirrored: [Challenge.Turn] = asked.map { $0 == .left ? .right : .left }
    if seen == mirrored { return .mirrored }
    let isPart = [asked, mirrored].contains { turns in
      turns.reduce(seen[...]) { $0.first == $1 ? $0.dropFirst() : $0 }.isEmpty
    }
    return isPart ? .partial : .wrong
  }
}
