import Basics
import HTTP
import JSON

/// An API caller during the tour, which checks each answer against what it expects.
struct Visitor {
  let client: HTTPClient
  var tenant = Bank.tenant
  var token: String?

  @discardableResult
  func send(_ method: String, _ path: String, headers: Headers = [:], body: Bytes = [], expecting status: Int)
    async throws -> HTTPClient.Reply
  {
    try Task.checkCancellation()
    var headers = headers
    headers.add("X-Tenant-Id", tenant)
    if let token { headers.add("Authorization", "Bearer \(token)") }
    let reply = try await client.send(method, path, headers: headers, body: body)
    try expect(
      reply.status == status,
      "\(method) \(path) to answer \(status), not \(reply.status) \(reply.body.prefix(600).text)")
    return reply
  }

  @discardableResult
  func call(_ method: String, _ path: String, _ body: JSON? = nil, expecting status: Int = 200) async throws
    -> JSON
  {
    let headers: Headers = body == nil ? [:] : ["Content-Type": "application/json"]
    let reply = try await send(method, path, headers: headers, body: body?.bytes ?? [], expecting: status)
    return try JSON(parsing: reply.body)
  }

  /// Uploads a file by tus in two halves, asking for the offset between them. Returns the upload's id.
  func upload(_ file: Bytes, inHalves: Bool = true) async throws -> String {
    let created = try await send(
      "POST", "/kyc/v1/uploads", headers: ["Tus-Resumable": "1.0.0", "Upload-Length": "\(file.count)"],
      expecting: 201)
    let location = created.headers["location"] ?? ""
    try expect(location.hasPrefix("/kyc/v1/uploads/"), "a new upload to have a Location")
    for part in inHalves ? [0..<file.count / 2, file.count / 2..<file.count] : [file.indices] {
      let headers: Headers = [
        "Tus-Resumable": "1.0.0", "Upload-Offset": "\(part.lowerBound)",
        "Content-Type": "application/offset+octet-stream",
      ]
      try await send("PATCH", location, headers: headers, body: Bytes(file[part]), expecting: 204)
      guard inHalves else { break }
      let progress = try await send("HEAD", location, headers: ["Tus-Resumable": "1.0.0"], expecting: 200)
      try expect(
        progress.headers["upload-offset"] == "\(part.upperBound)",
        "the upload to hold \(part.upperBound) bytes")
    }
    return String(location.trimmingPrefix("/kyc/v1/uploads/"))
  }
}

func expect(_ condition: Bool, _ expectation: @autoclosure () -> String) throws {
  guard condition else { throw Failure.finding("the tour expected \(expectation())") }
}
