import Basics
import Documents
import JSON
import Onboarding

/// The declared identity against the printed MRZ and the chip's, field by field.
struct Comparison: JSONValue {
  /// From the best to the worst.
  enum Agreement: String, CaseIterable, JSONValue {
    case same
    /// It may have an innocent cause, which a person must judge.
    case doubtful
    case different
  }

  enum Field: String, CaseIterable, JSONValue {
    case documentType = "document_type"
    case documentNumber = "document_number"
    case familyName = "family_name"
    case givenName = "given_name"
    case birthDate = "birth_date"
    case nationality, sex, issuer
    case expiryDate = "expiry_date"

    var label: String {
      switch self {
      case .documentType: "type de document"
      case .documentNumber: "numéro du document"
      case .familyName: "nom"
      case .givenName: "prénom"
      case .birthDate: "date de naissance"
      case .nationality: "nationalité"
      case .sex: "sexe"
      case .issuer: "État émetteur"
      case .expiryDate: "date d'expiration"
      }
    }
  }

  let identity: Identity?
  let printed: MRZ?
  var chip: MRZ?
  let day: CalendarDate

  /// The fields where the declared identity stands so against the chip, or else against the printed MRZ.
  func declaredFields(_ agreement: Agreement) -> [Field] {
    Field.allCases.filter { declared($0) == agreement }
  }

  /// The fields where the printed MRZ stands so against the chip.
  func printedFields(_ agreement: Agreement) -> [Field] { Field.allCases.filter { copied($0) == agreement } }

  var json: JSON {
    let rows = Field.allCases.map { field -> JSON in
      let found = [declared(field), copied(field)]
      return [
        "field": field, "declared": identity.flatMap { Self.value(of: field, in: $0) },
        "mrz": printed.map { value(of: field, in: $0) }, "chip": chip.map { value(of: field, in: $0) },
        "agreement": Agreement.allCases.last { found.contains($0) },
      ]
    }
    return rows.json
  }

  /// The names of the printed MRZ and of the chip, read back from a finding that holds a comparison.
  static func documentNames(in finding: Finding) -> [(given: String, family: String)] {
    let rows = finding.details["fields"].array ?? []
    func row(_ field: Field) -> JSON { rows.first { $0["field"].string == field.rawValue } ?? .null }
    return ["mrz", "chip"].compactMap { source in
      row(.familyName)[source].string.map { (given: row(.givenName)[source].string ?? "", family: $0) }
    }
  }

  private func declared(_ field: Field) -> Agreement? {
    guard let identity, let zone = chip ?? printed else { return nil }
    switch field {
    case .documentType: return Self.type(of: zone, allows: identity.documentType) ? .same : .doubtful
    case .documentNumber:
      return zone.documentNumber.filter { $0 != "<" } == identity.documentNumber ? .same : .different
    case .familyName: return NameAgreement(identity, zone.name).family
    case .givenName: return NameAgreement(identity, zone.name).given
    case .birthDate:
      guard zone.birthDate.allows(identity.birthDate) else { return .different }
      return zone.birthDate.text.hasPrefix("<") ? .doubtful : .same
    case .nationality:
      // A person may have two, and a refugee's code stands for none.
      return Country.alpha2(ofICAO: zone.nationality).map { $0 == identity.nationality ? .same : .doubtful }
    case .sex, .issuer, .expiryDate: return nil
    }
  }

  /// Only a field under a right check digit is surely what was printed; the camera may have misread another.
  private func copied(_ field: Field) -> Agreement? {
    guard let printed, let chip else { return nil }
    if value(of: field, in: printed) == value(of: field, in: chip) { return .same }
    return MRZ.Guarded(rawValue: field.rawValue).flatMap { printed.checks[$0] } == true
      ? .different : .doubtful
  }

  private static func type(of zone: MRZ, allows type: DocumentType) -> Bool {
    !zone.documentCode.hasPrefix("V") && zone.documentCode.hasPrefix("P") == (type == .passport)
  }

  private static func value(of field: Field, in identity: Identity) -> String? {
    switch field {
    case .documentType: identity.documentType.rawValue
    case .documentNumber: identity.documentNumber
    case .familyName: identity.familyName
    case .givenName: identity.givenName
    case .birthDate: identity.birthDate.description
    case .nationality: identity.nationality
    case .sex, .issuer, .expiryDate: nil
    }
  }

  private func value(of field: Field, in zone: MRZ) -> String {
    switch field {
    case .documentType: zone.documentCode
    case .documentNumber: zone.documentNumber
    case .familyName: zone.name.family
    case .givenName: zone.name.given
    case .birthDate: zone.birthDate.asBirth(seenOn: day)?.description ?? zone.birthDate.text
    case .nationality: zone.nationality
    case .sex: zone.sex
    case .issuer: zone.issuer
    case .expiryDate: zone.expiryDate.asExpiry(seenOn: day)?.description ?? zone.expiryDate.text
    }
  }
}

extension [Comparison.Field] {
  /// Nil if there is none.
  var labels: String? { isEmpty ? nil : map(\.label).joined(separator: ", ") }
}
