import Basics
import TLS

/// Writes the responses of one connection.
struct ResponseWriter {
  private let stream: TLSStream
  private var date = (second: 0, field: Bytes())

  init(_ stream: TLSStream) { self.stream = stream }

  mutating func send(_ response: Response, answering request: Head?, closing: Bool, timeout: Duration)
    async throws
  {
    var output = Bytes()
    output.reserveCapacity(960)
    output += "HTTP/1.1 \(response.status) ".utf8
    output += "\(Response.reasonPhrase(response.status))\r\n".utf8
    if case let now = Timestamp.now, now.seconds != date.second {
      date = (now.seconds, "Date: \(now.httpDate)\r\n".bytes)
    }
    output += date.field
    response.headers.write(to: &output)
    if closing {
      output += "Connection: close\r\n".utf8
    } else if request?.isHTTP11 == false {
      output += "Connection: keep-alive\r\n".utf8
    }
    func endHead(length: Int) {
      output +=
        (response.status == 204 || response.status == 304 ? "\r\n" : "Content-Length: \(length)\r\n\r\n").utf8
    }

    let stream = stream
    let hasBody = request?.method != "HEAD"
    switch response.body {
    case .bytes(let bytes):
      endHead(length: bytes.count)
      if hasBody { output += bytes }
      try await stream.write(output, timeout: timeout)
    case .stream(let length, let produce):
      endHead(length: length)
      try await stream.write(output, timeout: timeout)
      guard hasBody else { return }
      var sent = 0
      try await produce { piece in
        sent += piece.count
        try await stream.write(piece, timeout: timeout)
      }
      guard sent == length else { throw StreamError.closed }
    }
  }
}
