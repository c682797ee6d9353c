import Basics
import Crypto
import HTTP
import JSON
import Onboarding
import Store

/// tus 1.0, with the creation, checksum, expiration and termination extensions.
enum UploadRoutes {
  static let base = "/kyc/v1/uploads"
  static let version = "1.0.0"

  static var all: [Route] {
    [
      Route("OPTIONS", base, .anyCustomer, capabilities),
      Route("OPTIONS", "\(base)/{id}", .anyCustomer, capabilities),
      Route("POST", base, .customer, create),
      Route("HEAD", "\(base)/{id}", .customer, offset),
      Route("PATCH", "\(base)/{id}", .customer, append),
      Route("DELETE", "\(base)/{id}", .customer, delete),
    ]
  }

  private static let unknown = Refusal(.notFound, "The session has no such upload.")

  private static func capabilities(_ call: Call) -> Response {
    let headers: Headers = [
      "Tus-Version": version, "Tus-Extension": "creation,checksum,expiration,termination",
      "Tus-Max-Size": String(call.policy.limits.uploadBytes),
      "Tus-Checksum-Algorithm": Checksum.Algorithm.allCases.map(\.rawValue).joined(separator: ","),
    ]
    return Response(status: 204, headers: headers)
  }

  /// `Upload-Metadata` is not kept: a file's name can be personal, and its bytes decide its type.
  private static func create(_ call: Call) async throws -> Response {
    let (stored, limits) = (try await session(call), call.policy.limits)
    let length = try count("Upload-Length", call)
    guard length <= limits.uploadBytes else {
      throw Refusal(.tooLarge, "An upload is at most \(limits.uploadBytes) bytes.")
    }
    guard length > 0 else { throw Refusal(.malformed, field: "Upload-Length", "must not be zero") }
    let once = try call.once(["length": length, "metadata": call.head.headers["upload-metadata"]])
    let id = try await call.uploads.create(length: length, in: stored, limits: limits, once: once)
    let headers: Headers = [
      "Location": "\(call.api.settings.publicPrefix)/v1/uploads/\(id)",
      "Upload-Expires": stored.session.expiresAt.httpDate,
    ]
    return Response(status: 201, headers: headers)
  }

  private static func offset(_ call: Call) async throws -> Response {
    let stored = try await session(call)
    let upload = try await find(call, in: stored)
    // The request that brought the last byte may have died before it could record the upload.
    if upload.isWhole { try await UploadReceiver(call, stored).complete(upload) }
    return progress(of: upload, in: stored, status: 200)
  }

  private static func append(_ call: Call) async throws -> Response {
    let stored = try await session(call)
    let (offset, checksum) = (
      try count("Upload-Offset", call), try UploadChecksum(call.head.headers["upload-checksum"])
    )
    guard call.head.headers["content-type"]?.lowercased().hasPrefix("application/offset+octet-stream") == true
    else {
      throw Refusal(.unsupportedMedia, field: "Content-Type", "must be application/offset+octet-stream")
    }
    guard call.parameters[0].isIdentifier(),
      let writer = try await call.uploads.takeOver(call.parameters[0], in: stored)
    else { throw unknown }
    try stored.session.requireConsentedDraft()
    guard offset == writer.upload.received else {
      throw Refusal(.stateConflict, field: "Upload-Offset", "must be \(writer.upload.received), as HEAD says")
    }
    try await UploadReceiver(call, stored).receive(into: writer, checksum: checksum)
    return progress(of: writer.upload, in: stored, status: 204)
  }

  private static func delete(_ call: Call) async throws -> Response {
    let stored = try await session(call)
    let upload = try await find(call, in: stored)
    try stored.session.requireDraft()
    if upload.isWhole {
      // Through the log, so that a request still recording this upload cannot bring it back without its bytes.
      let recorded = try await UploadReceiver(call, stored).complete(upload)
      try await call.sessions.change(recorded, by: .customer) {
        try $0.removeEvidence(id: upload.id, policy: call.policy)
      }
    } else if try await !call.uploads.discard(upload) {
      throw Refusal(.stateConflict, "The upload is still being written; stop that request first.")
    }
    return Response(status: 204)
  }

  private static func session(_ call: Call) async throws -> StoredSession {
    let stored = try await call.session()
    guard call.head.headers["tus-resumable"] == version else {
      throw Refusal(.wrongProtocolVersion, field: "Tus-Resumable", "must be \(version)")
    }
    return stored
  }

  private static func find(_ call: Call, in stored: StoredSession) async throws -> Upload {
    guard call.parameters[0].isIdentifier(),
      let upload = try await call.uploads.find(call.parameters[0], in: stored.id)
    else { throw unknown }
    return upload
  }

  private static func count(_ header: String, _ call: Call) throws -> Int {
    guard let text = call.head.headers[header.lowercased()], !text.isEmpty, text.utf8.allSatisfy(\.isDigit)
    else {
      throw Refusal(.malformed, field: header, "must be a number of bytes")
    }
    return Int(text) ?? .max
  }

  private static func progress(of upload: Upload, in stored: StoredSession, status: Int) -> Response {
    let headers: Headers = [
      "Upload-Offset": String(upload.received), "Upload-Length": String(upload.length),
      "Upload-Expires": stored.session.expiresAt.httpDate,
    ]
    return Response(status: status, headers: headers)
  }
}
