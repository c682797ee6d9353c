import Basics
import CLinux
import Files
import Glibc

/// A Unix socket that takes connections.
package struct LocalListener {
  package let descriptor: Descriptor

  /// Takes over a listening socket, such as one that systemd passed.
  package init(inheriting number: Int32) throws {
    var domain: Int32 = 0
    var size = socklen_t(MemoryLayout.size(ofValue: domain))
    guard getsockopt(number, SOL_SOCKET, SO_DOMAIN, &domain, &size) == 0, domain == AF_UNIX else {
      throw Failure("the socket's unit must have a path as ListenStream")
    }
    descriptor = try Descriptor(number, "take a socket")
    descriptor.stopBlocking()
  }

  /// For the owner and the group. It replaces a socket that nobody listens on, and nothing else.
  package init(at path: String) throws {
    func isSocket(_ path: String) -> Bool {
      Path(path).status.map { $0.st_mode & S_IFMT == S_IFSOCK } ?? false
    }
    if Path(path).exists {
      guard isSocket(path) else { throw Failure("\(path) exists and is not a socket") }
      let code = try Self.attach(Self.socket(), to: path, by: connect)
      guard code != 0, code != EAGAIN else { throw Failure("another worker listens on \(path)") }
    }
    // The socket is made under another name, so that whoever sees the path can connect.
    let draft = path + "~"
    if isSocket(draft) { unlink(draft) }
    descriptor = try Self.socket()
    let usual = umask(0o117)
    defer { umask(usual) }
    let code = try Self.attach(descriptor, to: draft, by: bind)
    guard code == 0 else { throw Failure.system("listen on \(path)", code: code) }
    try checked(listen(descriptor.number, 128), "listen on \(path)")
    try checked(rename(draft, path), "listen on \(path)")
  }

  /// Nil if no caller is waiting.
  package func accept() -> Descriptor? {
    try? Descriptor(accept4(descriptor.number, nil, nil, Int32(SOCK_CLOEXEC.rawValue)), "accept")
  }

  private static func socket() throws -> Descriptor {
    let kind = SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue
    return try Descriptor(Glibc.socket(AF_UNIX, Int32(kind), 0), "make a socket")
  }

  /// Returns 0, or the call's `errno`.
  private static func attach(
    _ socket: Descriptor, to path: String, by call: (Int32, UnsafePointer<sockaddr>?, socklen_t) -> Int32
  ) throws -> Int32 {
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    guard path.utf8.count < MemoryLayout.size(ofValue: address.sun_path) else {
      throw Failure("the socket's path is too long")
    }
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
    return withUnsafeBytes(of: address) { bytes in
      let pointer = bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self)
      return call(socket.number, pointer, socklen_t(bytes.count)) == 0 ? 0 : errno
    }
  }
}
