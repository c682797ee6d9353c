import Basics
import Documents
import Imaging

/// A line of OCR-B, with what each of its characters looks like.
struct Line {
  private static let lengths = 6...50

  private(set) var track: Track
  let look: Look
  private(set) var matches: [Match]
  // The medians of its characters.
  private let misfit: Float
  private let contrast: Float

  /// Follows the text to both its ends, and fits the frames and the look to it. `start` is the right way up.
  init?(fitting start: Track, look startingLook: Look, in pyramid: Pyramid) {
    var track = start
    var look = startingLook
    var settledRounds = 0
    for round in 0..<16 where settledRounds < 2 {
      // The start may be a place out at its ends, so only its best stretch is kept, and grown again.
      let isStart = round < 2
      var line = Line(track.lengthened(by: isStart ? 0 : 4), look, .fitting, in: pyramid)
      let stretch = line.bestStretch(misfitUnder: isStart ? 0.02 + 1.3 * line.misfit : line.misfitLimit)
      guard Self.lengths.contains(stretch.count), isStart || line.misfit <= 0.2 else { return nil }
      line.track.frames = Array(line.track.frames[stretch])
      line.matches = Array(line.matches[stretch])
      settledRounds = !isStart && stretch.count <= track.frames.count ? settledRounds + 1 : 0
      track = line.adjustedTrack
      look = line.adjustedLook
    }
    self.init(track, look, .deciding, in: pyramid)
  }

  private init(_ track: Track, _ look: Look, _ stage: Matcher.Stage, in pyramid: Pyramid) {
    let matcher = Matcher(look, stage)
    let level = pyramid.level(for: track)
    self.track = track
    self.look = look
    matches = track.frames.map { matcher.match(pyramid.tile(in: $0, level: level)) }
    misfit = matches.map(\.misfit).median
    contrast = matches.map { $0[.contrast] }.median
  }

  /// It has the length of a zone's line.
  var isWhole: Bool { MRZGrid.lineCount(ofLength: matches.count) != nil }

  /// Other text has none.
  var hasFillers: Bool { matches.count { $0.character == .filler && $0.misfit < 0.15 } >= 5 }

  /// Whether the point is on one of its characters.
  func covers(_ point: Point) -> Bool {
    track.frames.contains { ($0.centre - point).length < 0.6 * $0.along.length }
  }

  /// What one of its characters may be. Empty when it is damaged, and so could be anything.
  func candidates(for match: Match, among allowed: Bytes) -> Bytes {
    let fits = zip(alphabet, match.misfits).filter { character, _ in allowed.contains(character) }
    // A character that fits much worse than its line has something over it.
    guard let least = fits.map(\.1).min(), least <= min(0.25, 0.05 + 4 * misfit) else { return [] }
    // Glare that has taken most of the contrast may have taken a whole stroke, and left an E as a perfect F.
    guard match[.contrast] >= 0.3 * contrast else { return [] }
    // Another character stays possible until its misfit is over the best one's by this share. Blur leaves fewer
    // independent pixels to tell them apart, so the share grows with its variance.
    let lead = 0.2 + 0.1 * (look.blurX + look.blurY) / 2
    return fits.filter { _, other in other <= least + lead * max(least, misfit) }.map(\.0)
  }

  private var misfitLimit: Float { min(0.35, 0.12 + 3 * misfit) }

  private func isCharacter(_ match: Match, misfitUnder limit: Float) -> Bool {
    match.misfit < limit && match[.contrast] > 0.25 * contrast
  }

  /// The stretch that has the most characters over blanks, so that a mark in the margin is left out.
  private func bestStretch(misfitUnder limit: Float) -> Range<Int> {
    var best = (stretch: 0..<0, lead: 0)
    var start = 0
    var lead = 0
    for (index, match) in matches.enumerated() {
      lead += isCharacter(match, misfitUnder: limit) ? 1 : -1
      if lead < 0 {
        lead = 0
        start = index + 1
      }
      if lead > best.lead { best = (start..<index + 1, lead) }
    }
    return best.stretch
  }

  private var adjustedTrack: Track {
    let frames = zip(track.frames, matches).map { frame, match in
      func change(_ change: Change, upTo most: Float) -> Double {
        Double(match[change].clamped(to: -most...most))
      }
      let shift = frame.along * change(.shiftX, upTo: 3) + frame.down * change(.shiftY, upTo: 3)
      let down = frame.down * (1 + change(.heighten, upTo: 0.2)) + frame.along * change(.slant, upTo: 0.2)
      return Frame(centre: frame.centre + shift / Double(Tile.width), along: frame.along, down: down)
    }
    let weights = matches.map {
      isCharacter($0, misfitUnder: misfitLimit) ? 0.1 / ($0.misfit + misfit + 0.01) : 0.001
    }
    return Track(frames: frames).smoothed(weights: weights)
  }

  private var adjustedLook: Look {
    func median(_ change: Change) -> Float { matches.map { $0[change] }.median }
    return Look(
      spread: (look.spread + median(.spread)).clamped(to: -0.5...0.9),
      blurX: (look.blurX + median(.blurX)).clamped(to: 0.5...8),
      blurY: (look.blurY + median(.blurY)).clamped(to: 0.5...8),
      blurXY: (look.blurXY + median(.blurXY)).clamped(to: -4...4))
  }
}

extension [Float] {
  fileprivate var median: Float { sorted()[count / 2] }
}

extension Float {
  /// NaN becomes the lower bound.
  fileprivate func clamped(to range: ClosedRange<Float>) -> Float {
    self > range.lowerBound ? min(self, range.upperBound) : range.lowerBound
  }
}
