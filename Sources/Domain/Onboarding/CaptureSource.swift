import JSON

/// Where the client says that a picture came from. Nothing verifies it.
package enum CaptureSource: String, CaseIterable, Sendable, JSONValue {
  case camera, file
  case notStated = "not_stated"
}

extension RecordedStep {
  package func source(of upload: String) -> CaptureSource {
    zip(uploads, sources).first { $0.0 == upload }?.1 ?? .notStated
  }
}

extension StepInput {
  /// One for each upload, or none if the client stated none.
  var statedSources: [CaptureSource] {
    uploads.contains { $0.source != .notStated } ? uploads.map(\.source) : []
  }

  /// A file will do for a document, but a face must be live.
  var sourceWarnings: [String] {
    guard uploads.contains(where: { $0.source == .file }) else { return [] }
    return switch name {
    case .selfie: ["W_SELFIE_FROM_FILE"]
    case .liveness: ["W_LIVENESS_FROM_FILE"]
    default: []
    }
  }
}
