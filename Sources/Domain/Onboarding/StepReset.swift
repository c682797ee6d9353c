import JSON

/// Which other steps a new answer to one step undoes. The session's reply carries it, since an app that is offline
/// must know what to ask for again before the appliance has seen the change.
package enum StepReset: CaseIterable, Sendable, JSONValue {
  /// Pictures and chip data belong to one document.
  case newDocument
  /// Where the identity was copied from the pictures, another number only corrects the copy.
  case newDocumentType
  /// The pictures were taken since the identity was last given, so the new identity is theirs.
  case newDocumentBesideNewPictures
  /// A liveness sequence belongs to one selfie.
  case newSelfie

  package var steps: [StepName] {
    switch self {
    case .newDocument, .newDocumentType: [.document, .nfc]
    case .newDocumentBesideNewPictures: [.nfc]
    case .newSelfie: [.liveness]
    }
  }

  /// Only a change to one of these fields resets them. With none, any new answer does.
  private var fields: [String]? {
    switch self {
    case .newDocument, .newDocumentBesideNewPictures: ["document_type", "document_number"]
    case .newDocumentType: ["document_type"]
    case .newSelfie: nil
    }
  }

  package var json: JSON { ["steps": steps, "when_changed": fields] }
}

extension Session {
  package func reset(by name: StepName) -> StepReset? {
    switch name {
    case .identity where isPhotoFirst:
      let hasNewPictures = step(.document)?.version ?? 0 > latestStep(.identity)?.version ?? 0
      return hasNewPictures ? .newDocumentBesideNewPictures : .newDocumentType
    case .identity: return .newDocument
    case .selfie: return .newSelfie
    default: return nil
    }
  }
}
