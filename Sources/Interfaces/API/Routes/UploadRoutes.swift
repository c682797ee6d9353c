import Basics
import Casework
import Crypto
import HTTP
import JSON
import Onboarding
import Records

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
    let uploads = try await uploads(call)
    let length = try count("Upload-Length", call)
    let key = try call.idempotencyKey(["length": length, "metadata": call.head.headers["upload-metadata"]])
    let id = try await uploads.create(length: length, key: key)
    let headers: Headers = [
      "Location": "\(call.api.settings.publicPrefix)/v1/uploads/\(id)",
      "Upload-Expires": uploads.expiresAt.httpDate,
    ]
    return Response(status: 201, headers: headers)
  }

  private static func offset(_ call: Call) async throws -> Response {
    let uploads = try await uploads(call)
    return progress(of: try await uploads.progress(of: call.id), in: uploads, status: 200)
  }

  private static func append(_ call: Call) async throws -> Response {
    let uploads = try await uploads(call)
    let offset = try count("Upload-Offset", call)
    let checksum = try UploadChecksum(call.head.headers["upload-checksum"])
    guard call.head.headers["content-type"]?.lowercased().hasPrefix("application/offset+octet-stream") == true
    else {
      throw Refusal.wrongUploadContentType
    }
    let body = UploadBody(length: call.head.contentLength, checksum: checksum) {
      try await call.body.next(pausingAt: $0)
    }
    return progress(of: try await uploads.append(body, to: call.id, at: offset), in: uploads, status: 204)
  }

  private static func delete(_ call: Call) async throws -> Response {
    try await uploads(call).delete(call.id)
    return Response(status: 204)
  }

  private static func uploads(_ call: Call) async throws -> SessionUploads {
    let uploads = try await call.useCases.uploads(of: call.applicant)
    guard call.head.headers["tus-resumable"] == version else {
      throw Refusal.wrongTusVersion(expected: version)
    }
    return uploads
  }

  private static func count(_ header: String, _ call: Call) throws -> Int {
    guard let text = call.head.headers[header.lowercased()], !text.isEmpty, text.utf8.allSatisfy(\.isDigit)
    else {
      throw Refusal.notAByteCount(field: header)
    }
    return Int(text) ?? .max
  }

  private static func progress(of upload: Upload, in uploads: SessionUploads, status: Int) -> Response {
    let headers: Headers = [
      "Upload-Offset": String(upload.received), "Upload-Length": String(upload.length),
      "Upload-Expires": uploads.expiresAt.httpDate,
    ]
    return Response(status: status, headers: headers)
  }
}
