// Reads a machine-readable zone (MRZ) in a picture, any way round and with no trained model. `Blob`s of ink make
// rows, a row becomes a `Track` of character cells, a `Matcher` compares each cell with OCR-B to fit a `Line`, and
// the lines of one zone give an `MRZReading`. docs/contributor/mrz-reading.md explains the method.
import Basics
import Documents
import Imaging

package struct MRZReading: Equatable {
  /// With "?" for each character in doubt. Empty when the zone's lines were not all made out.
  package private(set) var lines: [String] = []
  /// No character is in doubt.
  package private(set) var isCertain = false
  /// Certain, and every check digit is right.
  package private(set) var isValid = false
  /// How many doubts the check digits settled.
  package private(set) var corrected = 0
  /// The middles of the first and the last character of its top line. Empty when `lines` is.
  package private(set) var ends: [Point] = []

  /// Nil when no zone is seen.
  package static func read(_ picture: Grey) -> MRZReading? {
    guard min(picture.width, picture.height) >= 16 else { return nil }
    var search = ZoneSearch(in: picture)
    return search.run()
  }

  /// The lower, the better the reading.
  var doubts: Int { isValid ? -1 : lines.isEmpty ? 100 : lines.joined().count { $0 == "?" } }
}

extension MRZReading {
  /// Each further spelling that is tried is a further chance for the check digits to hold by luck.
  private static let mostSpellings = 16

  /// Decides each character of a zone's lines, given from the top.
  init(_ zone: [Line]) {
    let cells = zone.flatMap { line in line.matches.map { (line: line, match: $0) } }
    let length = zone[0].matches.count
    self.init(likeliest: cells.map(\.match.character), lineLength: length) { position, allowed in
      cells[position].line.candidates(for: cells[position].match, among: allowed)
    }
    if !lines.isEmpty { ends = [zone[0].track.first.centre, zone[0].track.last.centre] }
  }

  /// `candidates` gives those of the allowed characters that a position may hold.
  init(likeliest: Bytes, lineLength: Int, candidates: (_ position: Int, _ allowed: Bytes) -> Bytes) {
    // A passport's zone with its last eight columns hidden passes for a card's, and one in ten for a valid one.
    guard likeliest.first != UInt8(ascii: "P") || lineLength != 36, let grid = MRZGrid(like: likeliest) else {
      return
    }
    var choices = likeliest.indices.map { candidates($0, grid.characters(allowedAt: $0)) }
    var text = choices.map { $0.count == 1 ? $0[0] : nil }
    // A filler has so little ink that a security pattern easily spoils it.
    for position in text.indices
    where text[position] == nil && likeliest[position] == .filler && grid.isPadding(position, in: text) {
      text[position] = .filler
      choices[position] = [.filler]
    }
    let doubtful = text.indices.filter { text[$0] == nil }
    let spelling = doubtful.allSatisfy(grid.isGuarded) ? Self.onlyValidSpelling(of: choices) : nil
    let shown = spelling ?? text.map { $0 ?? UInt8(ascii: "?") }
    lines = stride(from: 0, to: shown.count, by: lineLength).map { shown[$0..<$0 + lineLength].text }
    isValid = spelling != nil
    isCertain = isValid || doubtful.isEmpty
    corrected = isValid ? doubtful.count : 0
  }

  private static func onlyValidSpelling(of choices: [Bytes]) -> Bytes? {
    var spellings: [Bytes] = [[]]
    for choice in choices {
      spellings = spellings.flatMap { start in choice.map { start + [$0] } }
      guard spellings.count <= mostSpellings else { return nil }
    }
    let valid = spellings.filter { (try? MRZ($0.text))?.isValid == true }
    return valid.count == 1 ? valid[0] : nil
  }
}
