import Basics
import EventLoop
import Files

/// A port in a configuration file, which is the only record of it. Moving to another port changes nothing else
/// in the file, so edits by hand are kept.
struct PortSetting {
  let file: Path
  /// Matches the setting up to the end of its port, which it captures.
  let pattern: Regex<(Substring, Substring)>

  func read() throws -> Int {
    guard let port = try file.readText().firstMatch(of: pattern).flatMap({ Int($0.1) }),
      (1..<65536).contains(port)
    else {
      throw Failure("\(file) no longer names an address as the demo wrote it; delete it to get a new one")
    }
    return port
  }

  func write(_ port: Int) throws {
    guard try read() != port else { return }
    let text = try file.readText().replacing(pattern) { "\($0.0.dropLast($0.1.count))\(port)" }
    try file.replace(with: text.bytes, mode: 0o644)
  }

  static func isFree(_ port: Int) -> Bool { (try? Socket.listening(on: .loopback(port))) != nil }

  /// Below the kernel's range for outgoing connections, one of which could take it during a restart.
  static func randomPort() -> Int { .random(in: 20000..<32000) }
}

extension Endpoint {
  static func loopback(_ port: Int) -> Endpoint { Endpoint(host: "127.0.0.1", port: port) }
}
