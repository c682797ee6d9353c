import Crypto
import EventLoop

/// An open connection.
struct OpenConnection: Sendable {
  let socket: Socket
  let watch: Watch
  /// Which event loop serves it.
  let loopIndex: Int
  /// Nil until the handshake is done.
  var certificate: Certificate?

  let opened = Deadline.now
  fileprivate var id: ObjectIdentifier { ObjectIdentifier(watch) }
}

/// The open connections. When it is full, the oldest unfinished handshake is closed to make room, so peers
/// with no certificate can neither lock real callers out nor use memory without bound.
struct ConnectionTable {
  /// OpenSSL holds about 50 kB for each handshake.
  private static let handshakeLimit = 2048

  private var handshaking: [ObjectIdentifier: OpenConnection] = [:]
  private var authenticated: [ObjectIdentifier: OpenConnection] = [:]
  /// Oldest last. It is sorted again only once it has been used up.
  private var evictionOrder: [ObjectIdentifier] = []

  var count: Int { handshaking.count + authenticated.count }
  var all: [OpenConnection] { Array(handshaking.values) + authenticated.values }

  /// False if authenticated connections alone fill the table.
  mutating func admit(_ connection: OpenConnection, limit: Int) -> Bool {
    guard authenticated.count < limit else { return false }
    while count >= limit || handshaking.count >= Self.handshakeLimit {
      if evictionOrder.isEmpty {
        evictionOrder = handshaking.values.sorted { $1.opened < $0.opened }.map(\.id)
      }
      handshaking.removeValue(forKey: evictionOrder.removeLast())?.socket.cut()
    }
    handshaking[connection.id] = connection
    return true
  }

  mutating func identify(_ connection: OpenConnection) {
    handshaking[connection.id] = nil
    authenticated[connection.id] = connection
  }
  mutating func remove(_ connection: OpenConnection) {
    handshaking[connection.id] = nil
    authenticated[connection.id] = nil
  }
}
