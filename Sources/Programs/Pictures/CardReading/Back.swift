import Basics
import JSON

/// The back of a CIN. No places are assumed: it is known by its barcode, or else by its labels.
package struct Back: Sendable, JSONValue {
  private static let barcodeLength = 18
  /// Enough of "the mother's family name", "occupation" and "address", whose last letters run into the value.
  private static let wording = ["لقبالأ", "المهن", "لعنوا"]
  /// The labels are small, and are enlarged to the size of the type that the model reads as words.
  private static let labelSize = 1.4

  package let barcode: Field

  package var json: JSON { ["barcode": barcode] }

  /// Nil unless there is a barcode of a CIN's form, either way up.
  init?(barcodeOn face: CardFace) {
    guard let field = BarcodeSearch(face: face).field, let text = field.text,
      text.count == Self.barcodeLength, text.allSatisfy({ $0.isASCII && $0.isNumber })
    else { return nil }
    barcode = field
  }

  /// For a barcode that cannot be read. Nil unless two of these are seen: bars, a date, and each of its labels.
  init?(wordingOn face: CardFace) {
    let rows = face.ink().rows(across: 0.75...0.97)
    let lines = stride(from: 0.04, to: 0.8, by: 0.11).compactMap { top in
      let middle = rows.strongestLine(in: top...top + 0.11, height: 0.04)
      let place = CardFace.Place(middle: middle, across: 0.62...0.99, leftmost: 0.45)
      return face.spellings(at: place, size: Self.labelSize).first?.symbols.filter { $0 != " " }
    }
    let labels = Self.wording.count { label in lines.contains { $0.contains(label) } }
    let others = [lines.contains { PrintedLine($0).date != nil }, BarcodeSearch(face: face).seesBars]
    guard labels + others.count(where: { $0 }) >= 2 else { return nil }
    barcode = .absent
  }
}
