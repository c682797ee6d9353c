/// Judges tracks by a few of their characters, before anything is fitted.
struct Posture {
  struct Glance {
    /// Low for OCR-B.
    let misfit: Float
    let fillers: Int
  }

  private static let matcher = Matcher(Look(), .fitting)
  private let pyramid: Pyramid

  init(in pyramid: Pyramid) { self.pyramid = pyramid }

  /// The better of the two ways up.
  func glance(at track: Track) -> Glance {
    let forwards = glance(at: track, samples: 6)
    let backwards = glance(at: track.reversed, samples: 6)
    return forwards.misfit < backwards.misfit ? forwards : backwards
  }

  /// The track the right way up, with about the lean and the height that perspective gives its characters.
  func best(for track: Track) -> Track {
    let postures = [track, track.reversed].flatMap { way in
      [0.82, 1, 1.25].flatMap { height in
        [-0.22, 0, 0.22].map { lean in way.adjusted { $0.down = $0.down * height + $0.along * lean } }
      }
    }
    return best(of: postures, under: 1) ?? track
  }

  /// The track of the text just below this one (`side` is 1) or just above it (-1), if there is any.
  func track(beside track: Track, side: Double) -> Track? {
    let drops = stride(from: Track.lineSpacing.lowerBound, to: Track.lineSpacing.upperBound, by: 0.13)
    return best(of: drops.map { drop in track.adjusted { $0.centre += $0.down * side * drop } }, under: 0.25)
  }

  private func best(of tracks: [Track], under limit: Float) -> Track? {
    let judged = tracks.map { (track: $0, misfit: glance(at: $0, samples: 8).misfit) }
    return judged.filter { $0.misfit < limit }.min { $0.misfit < $1.misfit }?.track
  }

  private func glance(at track: Track, samples: Int) -> Glance {
    let level = pyramid.level(for: track)
    let matches = (0..<samples).map { sample in
      let frame = track.frames[(2 * sample + 1) * track.frames.count / (2 * samples)]
      return Self.matcher.match(pyramid.tile(in: frame, level: level))
    }
    return Glance(
      misfit: matches.reduce(0) { $0 + $1.misfit } / Float(samples),
      fillers: matches.count { $0.character == .filler })
  }
}
