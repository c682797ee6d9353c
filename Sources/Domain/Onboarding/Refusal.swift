import Basics
import JSON

/// What a caller is told when a request is refused. It never repeats personal data.
package struct Refusal: Error, Sendable {
  package struct Kind: Sendable, Equatable {
    package let status: Int
    package let code: String

    private init(_ status: Int, _ code: String) { (self.status, self.code) = (status, code) }

    package static let callerForbidden = Kind(403, "E_CALLER_FORBIDDEN")
    package static let tenantMismatch = Kind(403, "E_TENANT_MISMATCH")
    package static let insecureTransport = Kind(403, "E_INSECURE_TRANSPORT")
    package static let sdkOutdated = Kind(426, "E_SDK_OUTDATED")
    package static let authInvalid = Kind(401, "E_AUTH_INVALID")
    package static let sessionExpired = Kind(401, "E_SESSION_EXPIRED")
    package static let userMismatch = Kind(403, "E_USER_MISMATCH")
    package static let roleForbidden = Kind(403, "E_ROLE_FORBIDDEN")
    package static let deviceBlocked = Kind(403, "W_DEVICE_RISK_HIGH")
    package static let rateLimited = Kind(429, "E_RATE_LIMITED")
    package static let tooLarge = Kind(413, "E_TOO_LARGE")
    package static let headersTooLarge = Kind(431, "E_TOO_LARGE")
    package static let malformed = Kind(400, "E_INVALID_INPUT")
    package static let invalid = Kind(422, "E_INVALID_INPUT")
    package static let wrongProtocolVersion = Kind(412, "E_INVALID_INPUT")
    package static let checksumMismatch = Kind(460, "E_INVALID_INPUT")
    package static let tooSlow = Kind(408, "E_INVALID_INPUT")
    package static let unsupportedMedia = Kind(415, "E_UNSUPPORTED_MEDIA")
    package static let notFound = Kind(404, "E_NOT_FOUND")
    package static let wrongMethod = Kind(405, "E_NOT_FOUND")
    package static let stateConflict = Kind(409, "E_STATE_CONFLICT")
    package static let preconditionFailed = Kind(412, "E_STATE_CONFLICT")
    package static let unreadablePicture = Kind(422, "E_UNREADABLE_PICTURE")
    package static let noPictureWorker = Kind(501, "E_NO_PICTURE_WORKER")
    package static let unavailable = Kind(503, "E_UNAVAILABLE")
  }

  package let kind: Kind
  package let detail: String
  package let problems: [Form.Problem]
  package let retryAfter: Duration?

  package init(_ kind: Kind, _ detail: String, problems: [Form.Problem] = [], retryAfter: Duration? = nil) {
    (self.kind, self.detail, self.problems, self.retryAfter) = (kind, detail, problems, retryAfter)
  }

  /// A refusal about one field or header.
  package init(_ kind: Kind, field: String, _ reason: String) {
    self.init(kind, "\(field) \(reason).", problems: [Form.Problem(field: field, reason: reason)])
  }
}

extension Form {
  /// Ends the reading of a request's body.
  package func check(refusingUnknownFields: Bool = false) throws(Refusal) {
    let problems = problems + (refusingUnknownFields ? unknownFields : [])
    guard let first = problems.first else { return }
    let more = problems.count > 1 ? ", and \(problems.count - 1) more; see errors" : ""
    throw Refusal(.invalid, "\(first.field) \(first.reason)\(more)", problems: problems)
  }
}
