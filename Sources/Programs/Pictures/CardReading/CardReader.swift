// Finds a Tunisian identity card (CIN) in a picture, and reads it. `OutlineSearch` proposes where it may lie;
// `Front` and `Back` each try a proposal and turn down what is not theirs; `CardSearch` keeps the best. `Text` reads
// lines of print, and `Tampering` measures signs that the picture is not of the card itself.
import Imaging
import JSON

package struct Card: Sendable, JSONValue {
  package enum Side: Sendable {
    case front(Front)
    case back(Back)
  }

  package let side: Side
  /// From the card's own top left. A back that is known by its barcode alone may be upside down.
  package let outline: Outline

  /// The portrait's place in the picture, with room around it. Nil for a back.
  package var portraitCorners: [Point]? {
    guard case .front = side else { return nil }
    return outline.corners(of: Box(across: -0.02...0.36, down: 0.32...1.04))
  }

  package var json: JSON {
    switch side {
    case .front(let front): front.json
    case .back(let back): back.json
    }
  }
}

/// Holds the model, which is read once.
package struct CardReader {
  private let lines: LineReader

  package init() throws { lines = try LineReader() }

  /// `grey` is the same picture, which the caller has in grey already.
  package func search(_ picture: Picture, grey: Grey) -> CardSearch {
    CardSearch(picture, grey: grey, reader: lines)
  }
}
