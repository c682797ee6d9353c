import Basics
import EventLoop
import Files
import HTTP
import TLS

/// A URL that one of the optional units calls. The daemon itself calls none.
struct HTTPSAddress: Sendable {
  static let systemAuthorities = Path("/etc/ssl/certs/ca-certificates.crt")

  let endpoint: Endpoint
  /// The path and the query.
  let target: String

  init?(_ url: String) {
    let authority = url.dropFirst(8).prefix { $0 != "/" }
    guard url.hasPrefix("https://"), url.utf8.allSatisfy({ (0x21...0x7E).contains($0) }),
      !authority.contains("@"),
      let endpoint = Endpoint(String(authority)) ?? Endpoint("\(authority):443")
    else { return nil }
    self.endpoint = endpoint
    target = "/" + url[authority.endIndex...].dropFirst()
  }

  /// Tries each address of the host until `use` succeeds.
  func connect<Value>(
    _ context: TLSContext, on loop: EventLoop, _ use: (HTTPClient) async throws -> Value
  ) async throws -> Value {
    var problems: [String] = []
    for address in try await offLoop({ try endpoint.addresses() }) {
      do {
        let peer = Endpoint(host: address, port: endpoint.port)
        return try await use(HTTPClient(to: peer, host: endpoint.host, context: context, on: loop))
      } catch {
        problems.append("\(address): \(error)")
      }
    }
    throw Failure(problems.joined(separator: "; "))
  }
}
