import Onboarding

/// Whether a session's liveness frames had been seen before their challenge, there or in another session.
struct FrameHistory {
  /// How many of a perceptual hash's 64 bits may change when a picture is encoded again.
  private static let changedBits = 2

  let frameCount: Int
  /// Frames with the very bytes of an earlier file.
  let copies: Int
  /// Frames that look the same as an earlier frame, as after a new encoding.
  let likenesses: Int
  /// One file serves twice within the sequence, which no camera does.
  let hasRepeats: Bool
  /// The blind index named a session whose row has been altered.
  private let hasUnreadableCandidate: Bool
  /// The other sessions where some were seen.
  let cases: [String]

  /// The blind index only gives candidates, so each is verified against its own record.
  init(_ step: RecordedStep, in session: Session, _ pictures: SubmittedPictures) {
    let files = step.uploads.compactMap(session.evidence).map { IndexTerm(.picture, $0.sha256.hex) }
    let frameHashes = pictures.frameHashes.map { IndexTerm(.frame, $0) }
    let own = Set(files + frameHashes)
    let others = pictures.frameCandidates.compactMap { $0 }.filter { !own.isDisjoint(with: $0.pictureTerms) }
    let earlierFiles = session.evidence.filter { $0.version < step.challenge?.version ?? 0 }
    let earlier = Set(
      others.flatMap(\.pictureTerms) + earlierFiles.map { IndexTerm(.picture, $0.sha256.hex) }
        + session.earlierSteps.flatMap(\.frameHashes).map { IndexTerm(.frame, $0) })
    frameCount = files.count
    hasRepeats = Set(files).count < files.count
    cases = others.map(\.id)
    hasUnreadableCandidate = pictures.frameCandidates.contains(nil)
    copies = files.count(where: earlier.contains)
    // One equal hash was enough to find the other session. The other frames then only need to be near.
    let known = earlier.compactMap { $0.kind == .frame ? UInt64($0.value, radix: 16) : nil }
    likenesses = pictures.frameHashes.compactMap { UInt64($0, radix: 16) }.count { hash in
      known.contains { ($0 ^ hash).nonzeroBitCount <= Self.changedBits }
    }
  }

  /// One likeness can be chance, and those that face the camera can be the same person in the same chair.
  var isReplay: Bool { copies > 0 || (likenesses > 1 && 4 * likenesses >= 3 * frameCount) }
  var isSuspect: Bool { likenesses > 1 || hasUnreadableCandidate }
}
