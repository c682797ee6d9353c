import Basics
import Crypto
import EventLoop
import TLS

/// The life of one connection.
extension Server {
  func serve(_ socket: Socket, watch: Watch, with service: Handler) async {
    guard let stream = try? TLSStream(socket, context: context, watch: watch) else { return }
    var linger = Duration.seconds(2)
    do {
      let certificate = try await stream.accept(until: .after(limits.handshakeTime))
      // Past the handshake, a broken or silent connection is the network's ordinary business.
      if await (try? serveRequests(on: stream, from: certificate, with: service)) == nil { linger = .zero }
    } catch let error as StreamError where !error.isDisconnection {
      service.noteRefusedConnection(from: socket.peerHost, reason: error.description)
    } catch {
      return
    }
    await stream.close(lingeringUntil: .after(linger))
  }

  private var isDraining: Bool { isStopping.load(ordering: .sequentiallyConsistent) }

  /// Returns when we chose to close, and throws when the peer went away or fell silent.
  private func serveRequests(on stream: TLSStream, from certificate: Certificate, with service: Handler)
    async throws
  {
    let (reader, caller, expiry) = (MessageReader(stream), service.identify(certificate), certificate.expiry)
    var isFirst = true
    while true {
      // A stop spares a new connection: its request is on the way, and a proxy would not send it again.
      let patience = isFirst ? limits.headerTime : limits.idleTime
      let spareUntil = isFirst ? Deadline.after(.seconds(1)) : nil
      try await reader.waitForMessage(until: .after(patience)) {
        isDraining && spareUntil?.hasPassed != false
      }
      isFirst = false
      // A kept or resumed connection must not outlive its certificate.
      guard Timestamp.now <= expiry else { return }

      let head: Head
      do {
        head = try await reader.readHead(limit: limits.headerBytes, until: .after(limits.headerTime))
      } catch let error where error is MessageError || error is TimedOut {
        return try await send(
          service.respond(to: error as? MessageError ?? .tooSlow), on: stream, closing: true)
      }
      let body = RequestBody(of: head, reader: reader, stream: stream, patience: limits.bodyTime)
      let response = await service.respond(to: head, body: body, from: caller)
      let keepsAlive = await body.skipRest() && head.keepsAlive && !isDraining
      try await send(response, answering: head, on: stream, closing: !keepsAlive)
      guard keepsAlive else { return }
    }
  }

  private func send(_ response: Response, answering head: Head? = nil, on stream: TLSStream, closing: Bool)
    async throws
  {
    var output = Bytes()
    output.reserveCapacity(2048)
    output += "HTTP/1.1 \(response.status) \(Response.reasonPhrase(response.status))\r\n".utf8
    response.headers.write(to: &output)
    if closing {
      output += "Connection: close\r\n".utf8
    } else if head?.isHTTP11 == false {
      output += "Connection: keep-alive\r\n".utf8
    }
    func endHead(length: Int) {
      output += (response.status == 204 ? "\r\n" : "Content-Length: \(length)\r\n\r\n").utf8
    }
    let hasBody = head?.method != "HEAD"
    switch response.body {
    case .bytes(let bytes):
      endHead(length: bytes.count)
      if hasBody { output += bytes }
      try await stream.write(output, patience: limits.bodyTime)
    case .stream(let length, let produce):
      endHead(length: length)
      try await stream.write(output, patience: limits.bodyTime)
      guard hasBody else { return }
      var sent = 0
      try await produce { piece in
        sent += piece.count
        try await stream.write(piece, patience: limits.bodyTime)
      }
      guard sent == length else { throw StreamError.closed }
    }
  }
}
