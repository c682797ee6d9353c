import Checks
import JSON
import Onboarding

/// A field as the worker gives one that it is sure of.
func sure(_ text: String, or others: String...) -> JSON {
  ["text": text, "candidates": [text] + others, "box": [0.4, 0.3, 0.25, 0.1]]
}

func unsure(_ candidates: String...) -> JSON { ["candidates": candidates] }

/// The sides of one woman's card, as the worker reads them.
enum Card {
  static let identity: JSON = [
    "given_name": "Amel", "family_name": "Ben Saïd", "birth_date": "1991-07-04", "nationality": "TN",
    "document_type": "cin", "document_number": "04815260",
  ]

  static func front(_ changes: KeyValuePairs<String, any JSONValue> = [:], tampering: JSON = .null) throws
    -> PictureResult
  {
    let fields: JSON = [
      "document_number": sure("04815260"), "family_name": sure("بن سعيد"), "given_name": sure("آمال"),
      "lineage": sure("بنت صالح بن علي"), "birth_date": sure("1991-07-04"), "birth_place": sure("تونس"),
    ]
    return try look(
      face(distance: 0.4),
      with: ["document": found("cin_front"), "card": fields.with(changes), "tampering": tampering])
  }

  static func back(_ barcode: JSON = sure("048152600102150620")) throws -> PictureResult {
    try look(with: ["document": found("cin_back"), "card": ["barcode": barcode] as JSON])
  }

  static func other(_ kind: String? = nil, sharpness: Double = 0.5) throws -> PictureResult {
    try look(face(distance: 0.4), with: ["document": JSON.withNulls(["kind": kind]), "sharpness": sharpness])
  }

  static func pictures(_ sides: PictureResult...) -> SubmittedPictures {
    var pictures = SubmittedPictures(otherwise: .failed)
    pictures.models = ["faces": "model", "card": "model"]
    pictures.results[.document] = sides
    return pictures
  }

  private static func found(_ kind: String) -> JSON {
    ["kind": kind, "corners": [[0.1, 0.1], [0.9, 0.1], [0.9, 0.8], [0.1, 0.8]]]
  }
}
