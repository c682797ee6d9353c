import Basics
import CLinux
import Glibc

/// A non-blocking TCP socket, closed when it is released.
package final class Socket: Sendable {
  package let descriptor: Int32

  private static let flags = Int32(SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue)

  private init(descriptor: Int32) {
    self.descriptor = descriptor
    enable(TCP_NODELAY, level: Int32(IPPROTO_TCP))
  }

  deinit { close(descriptor) }

  private static func open(for address: addrinfo) throws -> Socket {
    let descriptor = socket(address.ai_family, address.ai_socktype | flags, 0)
    guard descriptor >= 0 else { throw Failure.system("open a socket") }
    return Socket(descriptor: descriptor)
  }

  /// The host must be numeric: listening never asks DNS.
  package static func listening(on endpoint: Endpoint) throws -> Socket {
    try endpoint.withAddresses(numericOnly: true) { address in
      let socket = try open(for: address)
      socket.enable(SO_REUSEADDR, level: SOL_SOCKET)
      guard bind(socket.descriptor, address.ai_addr, address.ai_addrlen) == 0,
        listen(socket.descriptor, 4096) == 0
      else { throw Failure.system("listen on \(endpoint)") }
      return socket
    }
  }

  /// A listener that the service manager opened.
  package static func inherited(_ descriptor: Int32) -> Socket {
    _ = fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) | O_NONBLOCK)
    return Socket(descriptor: descriptor)
  }

  /// Starts to connect to a numeric host. A failure shows at the first read or write.
  package static func connecting(to endpoint: Endpoint) throws -> Socket {
    try endpoint.withAddresses(numericOnly: true) { address in
      let socket = try open(for: address)
      guard connect(socket.descriptor, address.ai_addr, address.ai_addrlen) == 0 || errno == EINPROGRESS
      else {
        throw Failure.system("connect to \(endpoint)")
      }
      return socket
    }
  }

  /// Nil when nobody is waiting.
  package func accept() throws -> Socket? {
    let accepted = accept4(descriptor, nil, nil, Self.flags)
    if accepted >= 0 { return Socket(descriptor: accepted) }
    guard errno == EAGAIN else { throw Failure.system("accept a connection") }
    return nil
  }

  package var localPort: Int { address(getsockname)?.port ?? 0 }
  package var localAddress: String { address(getsockname)?.description ?? "?" }
  package var peerHost: String? { address(getpeername)?.host }

  /// Tells the peer that nothing more is coming, while its own bytes can still be read.
  package func finishWriting() { shutdown(descriptor, Int32(SHUT_WR)) }

  /// Fails every read and write, from any thread.
  package func cut() { shutdown(descriptor, Int32(SHUT_RDWR)) }

  /// Reads and drops what has arrived. False once the peer has closed.
  package func discardInput() -> Bool {
    let count = recv(descriptor, nil, 16 << 20, Int32(MSG_TRUNC))
    return count > 0 || (count < 0 && errno == EAGAIN)
  }

  private func enable(_ option: Int32, level: Int32) {
    var on: Int32 = 1
    setsockopt(descriptor, level, option, &on, socklen_t(MemoryLayout<Int32>.size))
  }

  private func address(
    _ query: (Int32, UnsafeMutablePointer<sockaddr>?, UnsafeMutablePointer<socklen_t>?) -> Int32
  ) -> Endpoint? {
    var storage = sockaddr_storage()
    return withUnsafeMutableBytes(of: &storage) { bytes in
      let address = bytes.baseAddress!.assumingMemoryBound(to: sockaddr.self)
      var length = socklen_t(bytes.count)
      guard query(descriptor, address, &length) == 0 else { return nil }
      return Endpoint(host: numericHost(address, length), port: bytes[2..<4].bigEndianValue)
    }
  }
}
