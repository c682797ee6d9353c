// TLS over non-blocking sockets, with OpenSSL. A `TLSContext` holds our certificate and the trusted CAs, and
// a `TLSStream` is one connection.
import Basics
import COpenSSL
import Crypto
import EventLoop
import Glibc

/// The connection ended or broke.
package struct StreamError: Error, CustomStringConvertible {
  package let description: String
  /// The peer went away, as opposed to being refused or breaking the protocol.
  package let isDisconnection: Bool

  package static let closed = StreamError(description: "the connection was closed", isDisconnection: true)
}

/// A TLS connection, used by one task. Every call has a deadline and throws `TimedOut` past it.
package final class TLSStream {
  private let socket: Socket
  private let watch: Watch
  private let session: OpaquePointer
  private var callsSinceWaiting = 0

  package init(_ socket: Socket, context: TLSContext, watch: Watch) throws {
    self.socket = socket
    self.watch = watch
    session = SSL_new(context.handle)
    SSL_set_fd(session, socket.descriptor)
    try watch.follow(socket.descriptor)
  }

  deinit { SSL_free(session) }

  /// The server's handshake; gives the caller's verified certificate, then any others that it sent.
  package func accept(until deadline: Deadline) async throws -> [Certificate] {
    try await complete(until: deadline) { SSL_accept(session) }
    // Large enough to read four TLS records in one system call. OpenSSL frees it while the connection is
    // idle.
    SSL_set_default_read_buffer_len(session, 66 << 10)
    guard let peer = Certificate(taking: SSL_get1_peer_certificate(session)) else { throw StreamError.closed }
    return [peer] + Certificate.all(sharing: SSL_get_peer_cert_chain(session))
  }

  /// The client's handshake, with a server that must be `host`.
  package func connect(to host: String, until deadline: Deadline) async throws {
    SSL_set1_host(session, host)
    _ = host.withCString {
      SSL_ctrl(session, SSL_CTRL_SET_TLSEXT_HOSTNAME, Int(TLSEXT_NAMETYPE_host_name), .init(mutating: $0))
    }
    try await complete(until: deadline) { SSL_connect(session) }
  }

  /// Reads into the start of `buffer` and gives the count, which is never zero. `giveUp` is asked whenever
  /// there is nothing to read, and after each `notify` of the watch.
  package func read(into buffer: inout Bytes, until deadline: Deadline, giveUp: () -> Bool = { false })
    async throws -> Int
  {
    try await complete(until: deadline, giveUp: giveUp) { SSL_read(session, &buffer, Int32(buffer.count)) }
  }

  /// `timeout` applies to each TLS record, so a slow peer can receive a long reply as long as it keeps
  /// reading.
  package func write(_ bytes: Bytes, timeout: Duration) async throws {
    var rest = bytes[...]
    while !rest.isEmpty {
      let count = try await complete(until: .after(timeout)) {
        rest.withUnsafeBytes { SSL_write(session, $0.baseAddress, Int32(clamping: $0.count)) }
      }
      rest = rest.dropFirst(count)
    }
  }

  /// Closing with bytes unread resets the connection, and the peer may then lose what we last sent. So what
  /// it still sends is dropped until it closes too, or until the deadline.
  package func close(lingeringUntil deadline: Deadline) async {
    if SSL_is_init_finished(session) == 1 { SSL_shutdown(session) }
    ERR_clear_error()
    socket.finishWriting()
    while socket.discardInput(), !deadline.hasPassed {
      try? watch.follow(socket.descriptor, for: .readable)
      try? await watch.wait(for: .readable, until: deadline)
    }
  }

  @discardableResult
  private func complete(until deadline: Deadline, giveUp: () -> Bool = { false }, _ call: () -> Int32)
    async throws -> Int
  {
    // A peer that always has more to send would otherwise keep the loop to itself.
    callsSinceWaiting += 1
    if callsSinceWaiting.isMultiple(of: 64) {
      await Task.yield()
      if deadline.hasPassed { throw TimedOut() }
    }
    while true {
      let result = call()
      if result > 0 { return Int(result) }
      let cause = SSL_get_error(session, result)
      guard cause == SSL_ERROR_WANT_READ || cause == SSL_ERROR_WANT_WRITE else { throw failure(cause) }
      if giveUp() { throw StreamError.closed }
      callsSinceWaiting = 0
      try await watch.wait(for: cause == SSL_ERROR_WANT_READ ? .readable : .writable, until: deadline)
    }
  }

  private func failure(_ cause: Int32) -> StreamError {
    let reason = takeOpenSSLError()
    guard cause == SSL_ERROR_SSL else { return .closed }
    let verdict = SSL_get_verify_result(session)
    let description = verdict == X509_V_OK ? reason : String(cString: X509_verify_cert_error_string(verdict))
    return StreamError(description: description, isDisconnection: false)
  }
}
