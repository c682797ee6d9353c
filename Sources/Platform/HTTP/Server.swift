import Basics
import Crypto
import EventLoop
import Synchronization
import TLS

/// Accepts TLS connections and deals them out to the loops in turn, one task for each.
package final class Server<Handler: Service>: Sendable {
  private struct State {
    var setup: ServerSetup<Handler>
    var links = LinkTable()
    /// The issuing CAs that callers have sent. A resumed session does not send them again.
    var intermediates: [Certificate] = []
    var listeners: [Watch] = []
    var stoppingSince: Deadline?
  }

  private let loops: [EventLoop]
  private let state: Mutex<State>

  package init(_ setup: ServerSetup<Handler>, on loops: [EventLoop]) {
    self.loops = loops
    state = Mutex(State(setup: setup))
  }

  package var setup: ServerSetup<Handler> { state.withLock { $0.setup } }
  package var connectionCount: Int { state.withLock { $0.links.count } }
  var stoppingSince: Deadline? { state.withLock { $0.stoppingSince } }

  package func start(on listener: Socket) throws {
    let watch = Watch(on: loops[0])
    try watch.follow(listener.descriptor, for: .readable)
    state.withLock { $0.listeners.append(watch) }
    loops[0].spawn { await self.acceptConnections(on: listener, watch: watch) }
  }

  /// Open connections go on under the new setup, except those whose certificate it no longer admits.
  package func use(_ setup: ServerSetup<Handler>) async {
    let links = state.withLock { state in
      state.setup = setup
      return state.links.all
    }
    for link in links {
      cutUnlessAdmitted(link, by: setup)
      await Task.yield()
    }
  }

  /// Stops accepting and lets requests in flight finish. Gives the number of connections still open when `grace`
  /// ran out.
  package func stop(grace: Duration) async -> Int {
    let listeners = state.withLock { state in
      state.stoppingSince = .now
      return state.listeners
    }
    for listener in listeners { listener.notify() }
    let deadline = Deadline.after(grace)
    while connectionCount > 0, !deadline.hasPassed {
      await loops[0].sleep(for: .milliseconds(25))
      for link in state.withLock({ $0.links.all }) { link.watch.notify() }
    }
    return connectionCount
  }

  /// Notes who is on a link, from a handshake made under `setup`.
  func register(_ chain: [Certificate], on link: Link, verifiedUnder setup: ServerSetup<Handler>) {
    var link = link
    link.certificate = chain[0]
    let current = state.withLock { state in
      state.links.identify(link)
      let fresh = chain.dropFirst().filter { !state.intermediates.contains(where: $0.isSame) }
      state.intermediates = (state.intermediates + fresh).suffix(64)
      return state.setup
    }
    if current !== setup { cutUnlessAdmitted(link, by: current) }
  }

  private func cutUnlessAdmitted(_ link: Link, by setup: ServerSetup<Handler>) {
    guard let certificate = link.certificate,
      let objection = setup.context.trust.objection(
        to: certificate, through: state.withLock { $0.intermediates })
    else { return }
    setup.services[link.lane].noteRefusedConnection(from: link.socket.peerHost, reason: objection)
    link.socket.cut()
  }

  private func acceptConnections(on listener: Socket, watch: Watch) async {
    var turn = 0
    while stoppingSince == nil {
      do {
        guard let socket = try listener.accept() else {
          try await watch.wait(for: .readable, until: .never)
          continue
        }
        turn += 1
        admit(socket, to: turn % loops.count)
        if turn.isMultiple(of: 32) { await Task.yield() }
      } catch {
        // Out of file descriptors, most likely. Those who wait stay in the kernel's queue.
        setup.services[0].noteRefusedConnection(from: nil, reason: "\(error)")
        await loops[0].sleep(for: .milliseconds(50))
      }
    }
  }

  private func admit(_ socket: Socket, to lane: Int) {
    let link = Link(socket: socket, watch: Watch(on: loops[lane]), lane: lane)
    let hasRoom = state.withLock { $0.links.admit(link, limit: $0.setup.limits.connections) }
    guard hasRoom else {
      let reason = "\(setup.limits.connections) connections are open, which is the limit"
      return setup.services[lane].noteRefusedConnection(from: socket.peerHost, reason: reason)
    }
    loops[lane].spawn {
      await self.serve(link)
      self.state.withLock { $0.links.remove(link) }
    }
  }
}
