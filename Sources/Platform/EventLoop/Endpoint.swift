import Basics
import Glibc

/// A numeric address or a name, with a port.
package struct Endpoint: Sendable, Equatable, CustomStringConvertible {
  package let host: String
  package let port: Int

  package init(host: String, port: Int) {
    self.host = host
    self.port = port
  }

  /// Reads `host:port`, with an IPv6 address in brackets.
  package init?(_ text: String) {
    guard let colon = text.lastIndex(of: ":"), let port = Int(digits: text[colon...].dropFirst()),
      port < 65536
    else { return nil }
    self.init(host: text[..<colon].filter { $0 != "[" && $0 != "]" }, port: port)
    if host.isEmpty { return nil }
  }

  package var description: String { host.contains(":") ? "[\(host)]:\(port)" : "\(host):\(port)" }

  /// The numeric addresses of the host. Blocks on DNS unless `numericOnly`.
  package func addresses(numericOnly: Bool = false) throws -> [String] {
    try withAddresses(numericOnly: numericOnly) { first in
      sequence(first: first) { $0.ai_next?.pointee }.map { numericHost($0.ai_addr, $0.ai_addrlen) }
    }
  }

  func withAddresses<Value>(numericOnly: Bool, _ use: (addrinfo) throws -> Value) throws -> Value {
    var hints = addrinfo()
    hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
    hints.ai_flags = numericOnly ? AI_NUMERICHOST : 0
    var list: UnsafeMutablePointer<addrinfo>?
    let code = getaddrinfo(host, String(port), &hints, &list)
    guard code == 0, let list else {
      throw Failure("cannot resolve \(host): \(String(cString: gai_strerror(code)))")
    }
    defer { freeaddrinfo(list) }
    return try use(list.pointee)
  }
}

func numericHost(_ address: UnsafePointer<sockaddr>, _ length: socklen_t) -> String {
  var name = [CChar](repeating: 0, count: 64)
  getnameinfo(address, length, &name, socklen_t(name.count), nil, 0, NI_NUMERICHOST)
  return name.prefix { $0 != 0 }.map(UInt8.init).text
}
