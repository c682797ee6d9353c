import Basics

/// What the large line at the top of a card says.
enum Title {
  case identityCard
  /// It was read well, and is some other card's.
  case another
  case illegible

  private static let wording = "بطاقةالتعريفالوطنية"
  /// "بطاقة التعريف المدرسية", a pupil's card, is four letters away.
  private static let misreadLetters = 2
  private static let sizes = [0.62, 0.8, 0.5]

  init(on face: CardFace) {
    let middle = face.ink().rows(across: 0.30...0.78).strongestLine(in: 0.15...0.23, height: 0.07)
    let place = CardFace.Place(middle: middle, across: 0.27...0.845, leftmost: 0.235)
    var looks: [[Spellings.Spelling]] = []
    for size in Self.sizes {
      looks.append(face.spellings(at: place, size: size))
      if Title(looks) == .identityCard { break }
    }
    self = Title(looks)
  }

  /// From the spellings of each look at the line.
  init(_ looks: [[Spellings.Spelling]]) {
    let readings = looks.compactMap(\.first).map { $0.symbols.filter { $0 != " " } }
    if readings.contains(where: { $0.editDistance(to: Self.wording) <= Self.misreadLetters }) {
      self = .identityCard
      return
    }
    // Print that the model cannot read comes out differently at each size.
    let isSteady = readings.indices.contains { one in
      readings[..<one].contains { $0.editDistance(to: readings[one]) * 4 <= readings[one].count }
    }
    self = isSteady || readings.isEmpty ? .another : .illegible
  }
}
