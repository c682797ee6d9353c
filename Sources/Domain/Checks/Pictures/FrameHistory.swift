import Onboarding

/// Whether a session's liveness frames had been seen before their challenge, there or in another session.
struct FrameHistory {
  /// How many of a print's 64 bits a new encoding may change.
  private static let changedBits = 2

  let frameCount: Int
  /// Frames with the very bytes of an earlier file.
  let copies: Int
  /// Frames that look the same as an earlier frame, as after a new encoding.
  let likenesses: Int
  /// One file serves twice within the sequence, which no camera does.
  let hasRepeats: Bool
  /// A look-up pointed to a session whose row has been altered.
  private let hasUnreadableTwin: Bool
  /// The other sessions where some were seen.
  let cases: [String]

  /// A look-up only points to a session: its own record must agree.
  init(_ step: RecordedStep, in session: Session, _ pictures: SubmittedPictures) {
    let files = step.uploads.compactMap(session.evidence).map { IndexTerm(.picture, $0.sha256.hex) }
    let prints = pictures.prints.map { IndexTerm(.frame, $0) }
    let own = Set(files + prints)
    let others = pictures.sightings.compactMap { $0 }.filter { !own.isDisjoint(with: $0.pictureMarks) }
    let earlierFiles = session.evidence.filter { $0.version < step.challenge?.version ?? 0 }
    let earlier = Set(
      others.flatMap(\.pictureMarks) + earlierFiles.map { IndexTerm(.picture, $0.sha256.hex) }
        + session.earlierSteps.flatMap(\.prints).map { IndexTerm(.frame, $0) })
    (frameCount, hasRepeats, cases) = (files.count, Set(files).count < files.count, others.map(\.id))
    hasUnreadableTwin = pictures.sightings.contains(nil)
    copies = files.count(where: earlier.contains)
    // One equal print is enough to find the session, and the rest need then only be near.
    let known = earlier.compactMap { $0.kind == .frame ? UInt64($0.value, radix: 16) : nil }
    likenesses = pictures.prints.compactMap { UInt64($0, radix: 16) }.count { print in
      known.contains { ($0 ^ print).nonzeroBitCount <= Self.changedBits }
    }
  }

  /// One likeness can be chance, and those that face the camera can be the same person in the same chair.
  var isReplay: Bool { copies > 0 || (likenesses > 1 && 4 * likenesses >= 3 * frameCount) }
  var isSuspect: Bool { likenesses > 1 || hasUnreadableTwin }
}
