import Basics
import JSON
import Onboarding

/// Compares the declared identity with the two sides of a CIN, field by field.
struct CardComparison {
  let front: DocumentSighting?
  let back: DocumentSighting?
  private let identity: Identity
  private var agreements: [CardField: CardAgreement] = [:]
  private var scripts: [CardField: (latin: CardAgreement, arabic: CardAgreement)] = [:]

  init(_ identity: Identity, _ pictures: [PictureResult]) {
    self.identity = identity
    let documents = pictures.compactMap(\.document)
    front = documents.first { $0.side == .cinFront }
    back = documents.first { $0.side == .cinBack }
    let number = identity.documentNumber
    agreements[.barcode] = back.map { CardAgreement(of: number, with: $0.numberInBarcode) }
    guard let front else { return }
    // Each script must be borne out, or a customer could keep the Arabic that was filled in, and type any name
    // beside it.
    let latin = CardNameAgreement.of(given: identity.givenName, family: identity.familyName, with: front)
    let arabic = CardNameAgreement.of(
      given: identity.givenNameInArabic, family: identity.familyNameInArabic, with: front)
    scripts = [.givenName: (latin.given, arabic.given), .familyName: (latin.family, arabic.family)]
    for (field, found) in scripts { agreements[field] = max(found.latin, found.arabic) }
    agreements[.birthDate] = CardAgreement(of: identity.birthDate.description, with: front[.birthDate])
    agreements[.documentNumber] = numberAgreement(front[.documentNumber])
  }

  /// The barcode corrects its own errors, so it settles a doubt about one printed digit.
  private func numberAgreement(_ printed: FieldReading) -> CardAgreement {
    let declared = identity.documentNumber
    if let text = printed.text, text != declared, let encoded = back?.numberInBarcode.text {
      if encoded == text { return .different }
      let isOneDigitOff = zip(text, declared).count { $0 != $1 } == 1
      if encoded == declared, isOneDigitOff, !printed.candidates.contains(declared) { return .unreadable }
    }
    return CardAgreement(of: declared, with: printed)
  }

  func fields(_ wanted: CardAgreement...) -> [CardField] {
    CardField.allCases.filter { agreements[$0].map(wanted.contains) == true }
  }

  /// The gravest way in which the card contradicts the declaration, if it does.
  var contradiction: Cause? {
    switch fields(.different).first {
    case .documentNumber: .numberDiffers
    case .familyName, .givenName: .nameDiffers
    case .birthDate: .birthDateDiffers
    case .barcode: agreements[.documentNumber] == .same ? .sidesDiffer : .numberDiffers
    case .lineage, .birthPlace, nil: nil
    }
  }

  /// One row for each field of the sides that were recognised. `card` holds only what was read for sure.
  var rows: [JSON] {
    CardField.allCases.compactMap { field in
      guard let side = field == .barcode ? back : front else { return nil }
      return [
        "field": field, "side": side.side, "declared": declared(field),
        "declared_ar": declaredInArabic(field),
        "card": side[field].text, "number": field == .barcode ? side.numberInBarcode.text : nil,
        "agreement": agreements[field], "agreement_latin": scripts[field]?.latin,
        "agreement_ar": declaredInArabic(field) == nil ? nil : scripts[field]?.arabic,
        "box": side[field].box?.map(\.shown),
      ]
    }
  }

  private func declared(_ field: CardField) -> String? {
    switch field {
    case .documentNumber, .barcode: identity.documentNumber
    case .familyName: identity.familyName
    case .givenName: identity.givenName
    case .birthDate: identity.birthDate.description
    case .birthPlace: identity.birthPlace
    case .lineage: nil
    }
  }

  private func declaredInArabic(_ field: CardField) -> String? {
    switch field {
    case .familyName: identity.familyNameInArabic
    case .givenName: identity.givenNameInArabic
    default: nil
    }
  }
}
