import Basics
import Crypto
import EventLoop
import TLS

/// The life of one connection.
extension Server {
  func serve(_ link: Link) async {
    let setup = setup
    guard let stream = try? TLSStream(link.socket, context: setup.context, watch: link.watch) else { return }
    var linger = Duration.seconds(2)
    do {
      let chain = try await stream.accept(until: .after(setup.limits.handshakeTime))
      register(chain, on: link, verifiedUnder: setup)
      // Past the handshake, a broken or silent connection is the network's ordinary business.
      if await (try? serveRequests(on: stream, from: chain[0], lane: link.lane)) == nil { linger = .zero }
    } catch let error as StreamError where !error.isDisconnection {
      setup.services[link.lane].noteRefusedConnection(from: link.socket.peerHost, reason: error.description)
    } catch {
      return
    }
    await stream.close(lingeringUntil: .after(linger))
  }

  /// A proxy does not send a request again once it is on the wire. So at a stop, idle connections are kept a
  /// moment longer, and a busy proxy is told to close each one by its last answer instead.
  private var mustCloseIdle: Bool { stoppingSince.map { ($0 + .milliseconds(500)).hasPassed } ?? false }

  /// Returns when we chose to close, and throws when the peer went away or fell silent.
  private func serveRequests(on stream: TLSStream, from certificate: Certificate, lane: Int) async throws {
    let (reader, expiry) = (MessageReader(stream), certificate.expiry)
    var (setup, writer) = (self.setup, ResponseWriter(stream))
    var (caller, patience) = (setup.services[lane].identify(certificate), setup.limits.headerTime)
    while true {
      try await reader.waitForMessage(until: .after(patience)) { mustCloseIdle }
      // A kept or resumed connection must not outlive its certificate.
      guard Timestamp.now <= expiry else { return }
      if case let current = self.setup, current !== setup {
        (setup, caller) = (current, current.services[lane].identify(certificate))
      }
      let (service, limits) = (setup.services[lane], setup.limits)

      let head: Head
      do {
        head = try await reader.readHead(limit: limits.headerBytes, until: .after(limits.headerTime))
      } catch let error where error is MessageError || error is TimedOut {
        let refusal = service.respond(to: error as? MessageError ?? .tooSlow)
        return try await writer.send(refusal, answering: nil, closing: true, patience: limits.bodyTime)
      }
      let body = RequestBody(of: head, reader: reader, stream: stream, patience: limits.bodyTime)
      let response = await service.respond(to: head, body: body, from: caller)
      let keepsAlive = await body.skipRest() && head.keepsAlive && stoppingSince == nil
      try await writer.send(response, answering: head, closing: !keepsAlive, patience: limits.bodyTime)
      guard keepsAlive else { return }
      patience = limits.idleTime
    }
  }
}
