import Imaging

/// One side of a card, straightened one way up, whose lines can be read.
final class CardFace {
  struct Line {
    var field: Field
    var labels: [PrintedLine.Label] = []
  }

  /// Where a line lies: it starts within `across`, and may run on as far left as `leftmost`.
  struct Place {
    let middle: Double
    let across: ClosedRange<Double>
    let leftmost: Double
  }

  /// A line that the first look leaves in any doubt is read at these sizes too. A shape that misleads the model
  /// at one size seldom does at all three.
  private static let otherSizes = [1.18, 0.86]
  private static let certainProbability = 0.995

  let outline: Outline
  private let picture: Grey
  private let reader: LineReader
  private var inks: [Double: Ink] = [:]

  init(_ picture: Grey, _ outline: Outline, reader: LineReader) {
    self.picture = picture
    self.outline = outline
    self.reader = reader
  }

  func straightened(width: Int) -> Grey { picture.straightened(outline, width: width) }

  /// An outline does not say which way is up, so `read` is given this way and then the other.
  func eitherWayUp<Side>(_ read: (CardFace) -> Side?) -> (side: Side, outline: Outline)? {
    for face in [self, CardFace(picture, outline.upsideDown, reader: reader)] {
      if let side = read(face) { return (side, face.outline) }
    }
    return nil
  }

  /// `size` is 1 for the card's usual type, and less for a larger one.
  func ink(size: Double = 1) -> Ink {
    if let known = inks[size] { return known }
    let ink = Ink(straightened(width: Int(Double(Ink.cardWidth) * size)))
    inks[size] = ink
    return ink
  }

  /// One look at a line.
  func spellings(at place: Place, size: Double = 1) -> [Spellings.Spelling] {
    strip(at: place, size: size).map(reader.read) ?? []
  }

  func line(at place: Place, as value: (PrintedLine) -> String?) -> Line {
    guard let strip = strip(at: place, size: 1) else { return Line(field: .absent) }
    var looks = [reader.read(strip)]
    var tally = Field.Tally()
    tally.add(looks[0], as: value)
    for size in Self.otherSizes where tally.lead < Self.certainProbability {
      looks.append(spellings(at: place, size: size))
      tally.add(looks[looks.count - 1], as: value)
    }
    let field = tally.field(in: strip.box)
    let labels = looks.compactMap(\.first).flatMap { PrintedLine($0.symbols).labels }
    return Line(field: strip.hasGlare ? field.doubted : field, labels: labels)
  }

  private func strip(at place: Place, size: Double) -> Strip? {
    Strip(ink(size: size), middle: place.middle, across: place.across, leftmost: place.leftmost)
  }
}
