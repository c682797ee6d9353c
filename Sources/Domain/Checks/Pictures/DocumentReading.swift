import Basics
import Documents
import JSON
import Onboarding

/// What a customer is told of one picture of their document. It depends on that picture alone, and says nothing of
/// tampering or of a match.
package struct DocumentReading: Sendable, JSONValue {
  private let picture: PictureResult
  private let expected: DocumentSide
  private let today: CalendarDate

  package init(_ picture: PictureResult, expecting expected: DocumentSide, today: CalendarDate) {
    self.picture = picture
    self.expected = expected
    self.today = today
  }

  package var json: JSON {
    .withNulls([
      "analysed": picture.wasJudged, "kind": picture.document?.side, "warnings": warnings,
      "identity": identity,
    ])
  }

  private var warnings: [String] {
    let isBack = expected == .cinBack || picture.document?.side == .cinBack
    let flaws = Flaw.ofDocument([picture])[0].filter { $0 != .noFace || !isBack }
    return [Misfit(picture, expecting: expected)?.warning].compactMap(\.self)
      + flaws.map { $0.warning(about: .document) }
  }

  /// The fields of the identity step that were read for sure.
  private var identity: JSON {
    guard let document = picture.document else { return [:] }
    switch document.side {
    case .cinFront:
      return [
        "document_type": DocumentType.cin, "nationality": "TN",
        "document_number": document[.documentNumber].text, "given_name_ar": document[.givenName].text,
        "family_name_ar": document[.familyName].text, "birth_date": document[.birthDate].text,
        "birth_place": document[.birthPlace].text,
      ]
    case .cinBack:
      return [
        "document_type": DocumentType.cin, "nationality": "TN",
        "document_number": document.numberInBarcode.text,
      ]
    case .passport: return picture.validMRZ.map(identity) ?? [:]
    case nil: return [:]
    }
  }

  private func identity(in mrz: MRZ) -> JSON {
    // A name that fills its field may have been cut short, and the given names come last.
    let given = mrz.name.fillsItsField ? "" : mrz.name.given
    let family = mrz.name.fillsItsField && mrz.name.given.isEmpty ? "" : mrz.name.family
    return [
      "document_type": DocumentType.passport, "nationality": Country.alpha2(ofICAO: mrz.nationality),
      "document_number": mrz.documentNumber.filter { $0 != "<" }, "given_name": given.isEmpty ? nil : given,
      "family_name": family.isEmpty ? nil : family,
      "birth_date": mrz.birthDate.asBirth(seenOn: today)?.description,
    ]
  }
}
