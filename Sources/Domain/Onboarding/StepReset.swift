import JSON

/// Which other steps a new answer to one step undoes. The session's reply carries it, since an app that is offline
/// must know what to ask for again before the appliance has seen the change.
package struct StepReset: Sendable, JSONValue {
  package let steps: [StepName]
  /// Only a change to one of these fields resets them. With none, any new answer does.
  package let fields: [String]

  package var json: JSON { ["steps": steps, "when_changed": fields.isEmpty ? nil : fields] }
}

extension StepName {
  /// Pictures and chip data belong to one document, and a liveness sequence to one selfie.
  package var reset: StepReset? {
    switch self {
    case .identity: StepReset(steps: [.document, .nfc], fields: ["document_type", "document_number"])
    case .selfie: StepReset(steps: [.liveness], fields: [])
    default: nil
    }
  }
}
