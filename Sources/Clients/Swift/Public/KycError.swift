import Foundation

/// Act on `code`, such as `E_PINNING_FAIL`. The message is for a developer's log, and is scrubbed.
public struct KycError: LocalizedError, Equatable, CustomStringConvertible {
  public struct Field: Sendable, Equatable, Codable {
    public let field: String
    public let reason: String
  }

  public let code: String
  public let message: String
  /// What is wrong with each field of a refused step.
  public let fields: [Field]
  /// The appliance's HTTP status, or 0 if the error is the SDK's own.
  let status: Int

  public var description: String { "\(code): \(message)" }
  public var errorDescription: String? { description }

  init(code: String, message: String, status: Int = 0, fields: [Field] = []) {
    self.code = code
    self.message = message.scrubbed
    self.status = status
    self.fields = fields
  }

  init(_ code: Code, _ message: String, status: Int = 0) {
    self.init(code: code.rawValue, message: message, status: status)
  }

  init(_ error: any Error) {
    self = error as? KycError ?? KycError(.unavailable, "\(error)")
  }

  /// The appliance refused this content, and may accept a correction.
  var isAboutContent: Bool { [400, 404, 409, 413, 415, 422].contains(status) && !has(.unavailable) }

  func has(_ code: Code) -> Bool { self.code == code.rawValue }

  /// The codes that the SDK itself gives or acts on. The appliance has more.
  enum Code: String {
    case authInvalid = "E_AUTH_INVALID"
    case insecureTransport = "E_INSECURE_TRANSPORT"
    case invalidInput = "E_INVALID_INPUT"
    case notFound = "E_NOT_FOUND"
    case pinningFail = "E_PINNING_FAIL"
    case sdkOutdated = "E_SDK_OUTDATED"
    case sessionExpired = "E_SESSION_EXPIRED"
    case stateConflict = "E_STATE_CONFLICT"
    case tenantLocked = "E_TENANT_LOCKED"
    case tooLarge = "E_TOO_LARGE"
    case unavailable = "E_UNAVAILABLE"
    case unsupportedMedia = "E_UNSUPPORTED_MEDIA"
    case userMismatch = "E_USER_MISMATCH"
  }
}
