import Documents
import Imaging

/// Looks for a zone's lines at several scales and thresholds, and pools them, since light may favour one in each.
struct ZoneSearch {
  private static let worstRoughMisfit: Float = 0.25
  /// A zone with no more than these was found and fitted well, and a further search would not clear them.
  private static let fewDoubts = 8

  private let pyramid: Pyramid
  private let posture: Posture
  private var lines: [Line] = []
  private var best: MRZReading?
  // These bound the time that a page full of text can take.
  private var glancesLeft = 400
  private var fitsLeft = 14

  init(in picture: Grey) {
    pyramid = Pyramid(picture)
    posture = Posture(in: pyramid)
  }

  mutating func run() -> MRZReading? {
    var inks: [Int: Ink] = [:]
    for depth in [0.5, 0.7, 0.35] {
      for level in pyramid.levels.indices.reversed() {
        let ink = inks[level] ?? Ink(in: pyramid.levels[level])
        inks[level] = ink
        for track in likelyTracks(through: ink.blobs(depth: depth), level: level) {
          if !isKnown(track) { follow(posture.best(for: track), look: Look()) }
          if isOver { return best }
        }
      }
    }
    return best
  }

  private var isOver: Bool { fitsLeft <= 0 || best.map { $0.doubts <= Self.fewDoubts } == true }

  private func isKnown(_ track: Track) -> Bool {
    lines.contains { line in
      line.covers(track.first.centre) && line.covers(track.last.centre)
        || line.isWhole && line.covers(track.middle.centre)
    }
  }

  private mutating func likelyTracks(through blobs: [Blob], level: Int) -> [Track] {
    var ranked: [(cost: Float, track: Track)] = []
    for row in RowFinder(blobs, in: pyramid.levels[level]).rows() where glancesLeft > 0 {
      let track = Track(through: row.map { centre in centre.map { $0 * Double(1 << level) } })
      guard !isKnown(track) else { continue }
      glancesLeft -= 1
      let glance = posture.glance(at: track)
      guard glance.misfit <= Self.worstRoughMisfit, glance.fillers >= 2 || track.frames.count >= 26 else {
        continue
      }
      ranked.append((glance.misfit / Float(track.frames.count * (1 + glance.fillers)), track))
    }
    return ranked.sorted { $0.cost < $1.cost }.map(\.track)
  }

  private mutating func follow(_ track: Track, look: Look) {
    fitsLeft -= 1
    guard let line = Line(fitting: track, look: look, in: pyramid) else { return }
    if best == nil, line.hasFillers { best = MRZReading() }
    let isNew = !isKnown(line.track)
    lines.append(line)
    for top in lines where top.isWhole { assemble([top]) }
    guard isNew, line.isWhole || line.hasFillers else { return }
    // Blur runs letters together sooner than fillers, so a line is often found only from its neighbour.
    for side in [1.0, -1.0] where !isOver {
      if let beside = posture.track(beside: line.track, side: side), !isKnown(beside) {
        follow(beside, look: line.look)
      }
    }
  }

  private mutating func assemble(_ zone: [Line]) {
    guard zone.count == MRZGrid.lineCount(ofLength: zone[0].matches.count) else {
      for line in lines where line.track.isNextLine(after: zone[zone.count - 1].track) {
        assemble(zone + [line])
      }
      return
    }
    let reading = MRZReading(zone)
    if reading.doubts < best?.doubts ?? .max { best = reading }
  }
}
