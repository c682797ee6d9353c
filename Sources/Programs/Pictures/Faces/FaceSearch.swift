import Imaging

/// The faces of a picture, and which way is up.
package struct Findings {
  /// The clockwise quarter turns that stand the picture upright.
  package var quarters = 0
  /// In the upright picture, largest first.
  package var sightings: [Sighting] = []

  package init() {}

  fileprivate var confidence: Double { sightings.map(\.confidence).max() ?? -1 }

  fileprivate mutating func add(_ others: [Sighting]) {
    for other in others
    where !sightings.contains(where: { ($0.centre - other.centre).length < max($0.side, other.side) / 2 }) {
      sightings.append(other)
    }
  }

  /// A second face must be likely, or a pattern on a wall would count as a bystander.
  fileprivate var ranked: Findings {
    var ranked = self
    let least = min(FaceSearch.likely, confidence)
    ranked.sightings = sightings.filter { $0.confidence >= least }.sorted { $0.side > $1.side }
    return ranked
  }
}

package struct FaceSearch {
  /// A sighting this good settles which way is up. A face on its side or its head falls well short.
  private static let certain = 0.5
  /// One this good is believed, once the other ways up have done no better.
  fileprivate static let likely = 0.3
  private static let greatestEnlargement = 3.0
  /// The smallest face that the detector finds, in pixels.
  private static let smallestFace = 72.0
  /// A security pattern's lines drown the edges that the detector goes by.
  private static let patternBlur = 1.3
  /// The detector misses a face that touches the picture's edge.
  private static let margin = 24

  private let picture: Grey
  private let subject: Subject
  private let model: any FaceModel

  package init(in picture: Grey, of subject: Subject, with model: any FaceModel) {
    self.picture = picture
    self.subject = subject
    self.model = model
  }

  /// Looks everywhere and any way up, from the cheapest size on, until it has found a face.
  package func anywhere() -> Findings {
    var best = Findings()
    var searchedSide = 0
    for side in subject.searchSides + (isScannedPage ? [subject.detail] : []) {
      searchedSide = side
      let view = view(side: side)
      for quarters in [0, 1, 3, 2] where best.confidence < Self.certain {
        let findings = look(at: view, quarters: quarters)
        if findings.confidence > best.confidence { best = findings }
      }
      if best.confidence >= Self.likely || view.factor == Self.greatestEnlargement { break }
    }
    if let largest = best.ranked.sightings.first, case let side = sideForOthers(than: largest),
      side > searchedSide
    {
      best.add(look(at: view(side: side), quarters: best.quarters).sightings)
    }
    return best.ranked
  }

  /// For a picture that is known to be an upright portrait, cut out of its card.
  package func inPortrait() -> Findings {
    var best = Findings()
    for side in [240, 340] where best.confidence < Self.likely {
      let findings = look(at: view(side: side), quarters: 0)
      if findings.confidence > best.confidence { best = findings }
    }
    return best.ranked
  }

  /// A face on a document matters whatever its size. Beside a customer, only one that is half as large does.
  private func sideForOthers(than largest: Sighting) -> Int {
    guard !subject.isPrinted else { return subject.thoroughSide }
    return min(
      subject.thoroughSide, Int(Self.smallestFace / (largest.side / 2) * Double(picture.longestSide)))
  }

  /// On a scanner's page a card is small. Searching every picture that finely would treble a case's time.
  private var isScannedPage: Bool { subject == .document && picture.marked(from: 236).mean > 2.0 / 3 }

  private struct View {
    let factor: Double
    let levels: Grey
  }

  private func view(side: Int) -> View {
    let factor = min(Self.greatestEnlargement, Double(side) / Double(picture.longestSide))
    let levels = picture.scaled(by: factor).blurred(sigma: subject.isPrinted ? Self.patternBlur : 0)
    return View(factor: factor, levels: levels.extended(by: Self.margin))
  }

  private func look(at view: View, quarters: Int) -> Findings {
    var findings = Findings()
    findings.quarters = quarters
    findings.sightings = model.sightings(in: view.levels.turned(quarters: quarters)).map {
      Sighting(
        centre: ($0.centre - Double(Self.margin)) / view.factor, side: $0.side / view.factor,
        confidence: $0.confidence)
    }
    return findings
  }
}
