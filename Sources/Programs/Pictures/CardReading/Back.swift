import Basics
import JSON

/// The back of a CIN. No places are assumed: it is known by its barcode, or else by its labels.
package struct Back: Sendable, JSONValue {
  private static let barcodeLength = 18
  private static let wording = ["الأم", "المهنة", "العنوان"]
  /// The labels are small, and are enlarged to the size of the type that the model reads as words.
  private static let labelSize = 1.45

  package let barcode: Field

  package var json: JSON { ["barcode": barcode] }

  /// Nil unless there is a barcode of a CIN's form, either way up.
  init?(barcodeOn face: CardFace) {
    guard let field = BarcodeSearch(face: face).field, let text = field.text,
      text.count == Self.barcodeLength, text.allSatisfy({ $0.isASCII && $0.isNumber })
    else { return nil }
    barcode = field
  }

  /// Nil unless two of its labels are read.
  init?(wordingOn face: CardFace) {
    let rows = face.ink().rows(across: 0.75...0.97)
    let middles = stride(from: 0.04, to: 0.8, by: 0.1).map {
      rows.strongestLine(in: $0...$0 + 0.1, height: 0.04)
    }
    let words = middles.flatMap { middle in
      let place = CardFace.Place(middle: middle, across: 0.76...0.99, leftmost: 0.74)
      return face.spellings(at: place, size: Self.labelSize).first?.symbols.split(separator: " ") ?? []
    }
    let found = Self.wording.count { label in
      words.contains { label.editDistance(to: String($0)) <= label.count / 3 }
    }
    guard found >= 2 else { return nil }
    barcode = .absent
  }
}
