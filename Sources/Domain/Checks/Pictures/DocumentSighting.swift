import Basics
import JSON
import Onboarding

/// A side of a document that the worker can recognise.
package enum DocumentSide: String, CaseIterable, Sendable, JSONValue {
  case cinFront = "cin_front"
  case cinBack = "cin_back"
  case passport

  var documentType: DocumentType { self == .passport ? .passport : .cin }
}

/// What the worker reads on a CIN. The barcode is on the back, and the rest on the front.
package enum CardField: String, CaseIterable, Sendable, JSONValue {
  case documentNumber = "document_number"
  case familyName = "family_name"
  case givenName = "given_name"
  /// The line that names the father and grandfather, or a husband.
  case lineage
  case birthDate = "birth_date"
  case birthPlace = "birth_place"
  case barcode
}

/// One field of a CIN, as the worker read it.
package struct FieldReading: Sendable {
  private static let mostCandidates = 16
  private static let longestText = 150

  /// Nil unless the worker is sure of it.
  package let text: String?
  /// The plausible readings, best first. They can confirm a declared value, and are never shown.
  let candidates: [String]
  /// Left, top, width and height, in shares of the straightened card.
  let box: [Double]?

  static let unread = FieldReading(text: nil, candidates: [], box: nil)
}

extension FieldReading {
  /// A text that is not of its field's form counts as unread, so that it costs only that field.
  fileprivate init(_ answer: JSON, of field: CardField) throws {
    func wellFormed(_ value: JSON) -> String? {
      guard let text = try? TypedText.line(value, limit: Self.longestText) else { return nil }
      return switch field {
      case .documentNumber: try? TypedText.documentNumber(text, of: .cin)
      case .birthDate: CalendarDate(text)?.description
      default: text
      }
    }
    text = wellFormed(answer["text"])
    let plausible = (answer["candidates"].array ?? []).prefix(Self.mostCandidates).compactMap(wellFormed)
    candidates = [text].compactMap(\.self) + plausible
    box = answer["box"].isNull ? nil : try answer["box"].asShares(count: 4)
  }
}

/// The document that the worker found in a picture, and what it read there.
package struct DocumentSighting: Sendable {
  /// Nil if the picture shows none that the worker knows.
  package let side: DocumentSide?
  /// Four points, clockwise from the document's own top left, in shares of the picture.
  let corners: [[Double]]?
  private var fields: [CardField: FieldReading] = [:]

  /// Nil if the worker did not look for a document.
  init?(_ answer: JSON) throws {
    let document = answer["document"]
    guard !document.isNull else { return nil }
    side = document["kind"].isNull ? nil : try document["kind"].asChoice(DocumentSide.self)
    corners = document["corners"].isNull ? nil : try document["corners"].asList { try $0.asShares(count: 2) }
    guard corners?.count ?? 4 == 4 else { throw Form.Invalid("must be four corners") }
    for field in CardField.allCases where side == (field == .barcode ? .cinBack : .cinFront) {
      fields[field] = try FieldReading(answer["card"][field.rawValue], of: field)
    }
  }

  package subscript(field: CardField) -> FieldReading { fields[field] ?? .unread }

  /// The card's number as its barcode gives it. The barcode is known to be 18 digits that begin with that number,
  /// so one of another form says nothing for sure.
  var numberInBarcode: FieldReading {
    let barcode = self[.barcode]
    let isUsual = barcode.text.map { $0.utf8.count == 18 && $0.utf8.allSatisfy(\.isDigit) } ?? false
    return FieldReading(
      text: isUsual ? barcode.text.map { String($0.prefix(8)) } : nil,
      candidates: barcode.candidates.map { String($0.prefix(8)) }, box: barcode.box)
  }
}

extension JSON {
  /// Places in a picture. A document that runs off the picture has some outside 0 to 1.
  fileprivate func asShares(count: Int) throws -> [Double] {
    let shares = try asList { try $0.asNumber(in: -10...10) }
    guard shares.count == count else { throw Form.Invalid("must be \(count) numbers") }
    return shares
  }
}
