import Basics

/// Header fields in order, with names in lower case on the way in.
package struct Headers: Sendable, ExpressibleByDictionaryLiteral {
  package struct Field: Sendable {
    package let name: String
    package let value: String
  }

  package private(set) var fields: [Field] = []

  package init(dictionaryLiteral fields: (String, String)...) {
    guard !fields.isEmpty else { return }
    reserve(fields.count + 4)
    for (name, value) in fields { add(name, value) }
  }

  mutating func reserve(_ count: Int) { fields.reserveCapacity(count) }

  /// A repeated field reads as one list, as HTTP defines, so a second value can never hide behind the first.
  package subscript(name: String) -> String? {
    var joined: String?
    for position in fields.indices where fields[position].name.isExactly(name) {
      joined = joined.map { "\($0), \(fields[position].value)" } ?? fields[position].value
    }
    return joined
  }

  package mutating func add(_ name: String, _ value: String) {
    fields.append(Field(name: name, value: value))
  }

  func write(to output: inout Bytes) {
    for field in fields {
      output.append(text: field.name)
      output.append(text: ": ")
      var value = field.value
      // A line break in a value would start another field.
      value.withUTF8 {
        if $0.contains(where: { $0 < 0x20 }) { output += $0.filter { $0 >= 0x20 } } else { output += $0 }
      }
      output.append(text: "\r\n")
    }
  }
}

/// The start line and header fields of a request, or of a response for `HTTPClient`.
package struct Head: Sendable {
  package var method = ""
  package var status = 0
  package var path = ""
  package var headers: Headers = [:]
  /// Nil for a chunked body.
  package var contentLength: Int?
  var rawQuery = ""
  var keepsAlive = false
  var isHTTP11 = false

  /// In bytes, as it was sent.
  package var querySize: Int { rawQuery.utf8.count }

  package func query(_ name: String) -> String? {
    queryParameters.first { $0.name == name }?.value
  }

  /// In the order sent, with any repeats.
  package var queryParameters: [(name: String, value: String)] {
    rawQuery.utf8.split(separator: .init(ascii: "&")).map { pair in
      let parts = pair.split(separator: .init(ascii: "="), maxSplits: 1, omittingEmptySubsequences: false)
      return (Self.unescaped(parts[0]), parts.count == 2 ? Self.unescaped(parts[1]) : "")
    }
  }

  private static func unescaped(_ escaped: some Collection<UInt8>) -> String {
    var output = Bytes()
    var rest = Bytes(escaped)[...]
    while let byte = rest.popFirst() {
      if byte == .init(ascii: "%"), rest.count >= 2, let decoded = Bytes(hex: rest.prefix(2).text) {
        output += decoded
        rest = rest.dropFirst(2)
      } else {
        output.append(byte == .init(ascii: "+") ? .init(ascii: " ") : byte)
      }
    }
    return output.text.streamSafe
  }
}

extension Head {
  /// The body of a form, to be read as a query is.
  package init(form: Bytes) { self.init(rawQuery: form.text) }
}

package struct Response {
  package typealias Send = (Bytes) async throws -> Void

  package enum Body {
    case bytes(Bytes)
    /// If `produce` throws or falls short, the connection is closed, so the peer sees a cut reply.
    case stream(length: Int, produce: (Send) async throws -> Void)
  }

  package var status: Int
  package var headers: Headers
  package var body: Body

  package init(status: Int, headers: Headers = [:], body: Body = .bytes([])) {
    self.status = status
    self.headers = headers
    self.body = body
  }

  package static func reasonPhrase(_ status: Int) -> String {
    switch status {
    case 200: "OK"
    case 201: "Created"
    case 202: "Accepted"
    case 204: "No Content"
    case 303: "See Other"
    case 304: "Not Modified"
    case 400: "Bad Request"
    case 401: "Unauthorized"
    case 403: "Forbidden"
    case 404: "Not Found"
    case 405: "Method Not Allowed"
    case 408: "Request Timeout"
    case 409: "Conflict"
    case 410: "Gone"
    case 412: "Precondition Failed"
    case 413: "Content Too Large"
    case 415: "Unsupported Media Type"
    case 422: "Unprocessable Content"
    case 426: "Upgrade Required"
    case 429: "Too Many Requests"
    case 431: "Request Header Fields Too Large"
    case 460: "Checksum Mismatch"
    case 501: "Not Implemented"
    case 503: "Service Unavailable"
    default: "Status \(status)"
    }
  }
}

/// A message that cannot be read. The connection is closed after the answer.
package enum MessageError: Error, Equatable {
  case malformed(String)
  case headersTooLarge
  case bodyTooLarge(limit: Int)
  case tooSlow
}
