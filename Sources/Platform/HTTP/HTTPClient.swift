import Basics
import EventLoop
import TLS

/// One kept connection to a server, for the sandbox and the tools. The daemon itself calls nobody.
package final class HTTPClient {
  package struct Reply: Sendable {
    package let status: Int
    package let headers: Headers
    package let body: Bytes
  }

  private static let timeout = Duration.seconds(30)
  private let stream: TLSStream
  private let reader: MessageReader
  private let authority: String

  /// `endpoint` is numeric, and `host` is the name that the server's certificate must have.
  package init(to endpoint: Endpoint, host: String, context: TLSContext, on loop: EventLoop) async throws {
    stream = try TLSStream(Socket.connecting(to: endpoint), context: context, watch: Watch(on: loop))
    reader = MessageReader(stream, reading: .responses)
    authority = "\(host):\(endpoint.port)"
    try await stream.connect(to: host, until: .after(Self.timeout))
  }

  package func send(
    _ method: String, _ target: String, headers: Headers = [:], body: Bytes = [], limit: Int = 64 << 20
  ) async throws
    -> Reply
  {
    var request = "\(method) \(target) HTTP/1.1\r\nHost: \(authority)\r\nContent-Length: \(body.count)\r\n"
      .bytes
    headers.write(to: &request)
    try await stream.write(request + "\r\n".utf8 + body, timeout: Self.timeout)

    let deadline = Deadline.after(Self.timeout)
    reader.parser.expectsNoBody = method == "HEAD"
    let head = try await reader.readHead(limit: 64 << 10, until: deadline)
    var content = Bytes()
    do {
      while let piece = try await reader.readBody(until: deadline) {
        content += piece
        guard content.count <= limit else { throw Failure("the reply is over \(limit) bytes") }
      }
    } catch is StreamError where head.contentLength == nil && head.headers["transfer-encoding"] == nil {
      // A reply that gives no length ends with its connection.
    }
    return Reply(status: head.status, headers: head.headers, body: content)
  }
}
