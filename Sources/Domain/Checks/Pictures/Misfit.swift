import Documents
import Onboarding

/// Why a picture will not do as the side of a document that was asked for.
package enum Misfit: String, CaseIterable, Sendable {
  case wrongDocument = "wrong_document"
  case wrongSide = "wrong_side"
  case illegible

  var warning: String { "W_DOCUMENT_\(rawValue.uppercased())" }

  /// Nil if it will do, or if nothing looked at it.
  init?(_ picture: PictureResult, expecting expected: DocumentSide) {
    guard let document = picture.document else { return nil }
    // A poor picture explains why a document is not recognised or not read, and its flaw has its own warning.
    let isPoor = Flaw.ofDocument([picture])[0].contains { [.blur, .dark, .tooSmall].contains($0) }
    guard let side = document.side else {
      if isPoor { return nil }
      self = .wrongDocument
      return
    }
    if side != expected {
      self = side.documentType == expected.documentType ? .wrongSide : .wrongDocument
      return
    }
    let isLegible =
      switch side {
      case .cinFront:
        [.documentNumber, .familyName, .givenName, .birthDate].allSatisfy { !document[$0].candidates.isEmpty }
      case .cinBack: document[.barcode].text != nil
      case .passport: picture.validMRZ != nil
      }
    if isLegible || isPoor { return nil }
    self = .illegible
  }

  /// The codes that a customer is given for the document step. Until a type is declared, the pictures tell it.
  package static func warnings(about pictures: [PictureResult], declared: DocumentType?) -> [String] {
    let sides = pictures.map { $0.document?.side }
    let found: [Misfit?]
    switch declared ?? sides.lazy.compactMap({ $0?.documentType }).first {
    case .cin:
      // People mix up the two sides, and the checks do not mind.
      let isSwapped =
        sides.count == 2 && sides[0] != .cinFront && sides[1] != .cinBack && sides[0] != sides[1]
      let expected: [DocumentSide] = isSwapped ? [.cinBack, .cinFront] : [.cinFront, .cinBack]
      found = zip(pictures, expected).map { Misfit($0, expecting: $1) }
    case .passport:
      let page = pictures.first { $0.document?.side == .passport } ?? pictures.first
      found = [page.flatMap { Misfit($0, expecting: .passport) }]
    case .residencePermit, nil: found = []
    }
    return allCases.filter(found.contains).map(\.warning)
  }
}

extension PictureResult {
  package var document: DocumentSighting? { measures?.document }

  var validMRZ: MRZ? { measures?.mrz.flatMap { try? MRZ($0) }.flatMap { $0.isValid ? $0 : nil } }
}
