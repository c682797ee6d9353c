import Crypto
import EventLoop

/// An open connection.
struct Link: Sendable {
  let socket: Socket
  let watch: Watch
  /// The position of its loop.
  let lane: Int
  /// Nil until the handshake is done.
  var certificate: Certificate?

  let opened = Deadline.now
  fileprivate var id: ObjectIdentifier { ObjectIdentifier(watch) }
}

/// The open connections. Strangers, which have shown no certificate yet, give way to newer ones, so they can
/// neither lock callers out nor take up memory without bound.
struct LinkTable {
  /// OpenSSL holds about 50 kB for each handshake.
  private static let strangerLimit = 2048

  private var strangers: [ObjectIdentifier: Link] = [:]
  private var callers: [ObjectIdentifier: Link] = [:]
  /// Oldest last. It is sorted again only once it has been used up.
  private var nextToGo: [ObjectIdentifier] = []

  var count: Int { strangers.count + callers.count }
  var all: [Link] { Array(strangers.values) + callers.values }

  /// False if callers alone fill the table.
  mutating func admit(_ link: Link, limit: Int) -> Bool {
    guard callers.count < limit else { return false }
    while count >= limit || strangers.count >= Self.strangerLimit {
      if nextToGo.isEmpty { nextToGo = strangers.values.sorted { $1.opened < $0.opened }.map(\.id) }
      strangers.removeValue(forKey: nextToGo.removeLast())?.socket.cut()
    }
    strangers[link.id] = link
    return true
  }

  mutating func identify(_ link: Link) { (strangers[link.id], callers[link.id]) = (nil, link) }
  mutating func remove(_ link: Link) { (strangers[link.id], callers[link.id]) = (nil, nil) }
}
