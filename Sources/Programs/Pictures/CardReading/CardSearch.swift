import Imaging

/// The search for a CIN in one picture. A glance finds nearly every card, and the rest of the search costs several
/// times as much, so a caller can look for another kind of document in between.
package struct CardSearch {
  /// Reading costs most, so a front that is hard to read is given up after this many outlines.
  private static let mostFronts = 3

  /// Where a document of any kind may lie, the likeliest first.
  package let outlines: [Outline]

  private let search: OutlineSearch
  private let grey: Grey
  private let reader: LineReader
  private var tried: [CardFace] = []
  private var fronts: [(side: Front, outline: Outline)] = []

  init(_ picture: Picture, grey: Grey, reader: LineReader) {
    search = OutlineSearch(picture)
    outlines = search.byBrightness
    self.grey = grey
    self.reader = reader
  }

  /// Nil unless the likeliest outline holds a card that can be read.
  package mutating func glance() -> Card? { settled(by: Array(outlines.prefix(1))) }

  /// Nil if the picture shows no CIN.
  package mutating func finish() -> Card? {
    if let card = settled(by: outlines) ?? settled(by: search.byColour) ?? settled(by: search.withoutEdges) {
      return card
    }
    return bestFront ?? wornBack
  }

  private mutating func settled(by outlines: [Outline]) -> Card? {
    for outline in outlines where !tried.contains(where: { outline.isNear($0.outline, within: 0.015) }) {
      let face = CardFace(grey, outline, reader: reader)
      tried.append(face)
      if let front = face.eitherWayUp(Front.init) {
        fronts.append(front)
        if front.side.isComplete || fronts.count >= Self.mostFronts { return bestFront }
      } else if fronts.isEmpty, let back = Back(barcodeOn: face) {
        return Card(side: .back(back), outline: outline)
      }
    }
    return nil
  }

  private var bestFront: Card? {
    fronts.max { $0.side.legibility < $1.side.legibility }.map {
      Card(side: .front($0.side), outline: $0.outline)
    }
  }

  private var wornBack: Card? {
    tried.first?.eitherWayUp(Back.init(wordingOn:)).map { Card(side: .back($0.side), outline: $0.outline) }
  }
}
