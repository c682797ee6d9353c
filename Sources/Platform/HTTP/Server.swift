// HTTP/1.1 over mutual TLS. `Server` accepts connections, `Parser` and `MessageReader` turn their bytes into
// a `Head` and a `RequestBody`, and a `Service` answers with a `Response`. `HTTPClient` is for the demo and
// the tools.
import Basics
import Crypto
import EventLoop
import Synchronization
import TLS

/// Accepts TLS connections and assigns them to the event loops in turn, with one task for each.
package final class Server<Handler: Service>: Sendable {
  private struct State {
    var setup: ServerSetup<Handler>
    var connections = ConnectionTable()
    /// The intermediate CAs that callers have sent, kept to verify open connections again after a reload. A
    /// resumed session does not send them.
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
  package var connectionCount: Int { state.withLock { $0.connections.count } }
  var stoppingSince: Deadline? { state.withLock { $0.stoppingSince } }

  package func start(on listener: Socket) throws {
    let watch = Watch(on: loops[0])
    try watch.follow(listener.descriptor, for: .readable)
    state.withLock { $0.listeners.append(watch) }
    loops[0].spawn { await self.acceptConnections(on: listener, watch: watch) }
  }

  /// Open connections go on under the new setup, except those whose certificate it no longer admits.
  package func use(_ setup: ServerSetup<Handler>) async {
    let connections = state.withLock { state in
      state.setup = setup
      return state.connections.all
    }
    for connection in connections {
      cutUnlessAdmitted(connection, by: setup)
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
      for connection in state.withLock({ $0.connections.all }) { connection.watch.notify() }
    }
    return connectionCount
  }

  /// Records the certificate of a connection. If a reload happened during its handshake, it is verified
  /// again.
  func register(
    _ chain: [Certificate], on connection: OpenConnection, verifiedUnder setup: ServerSetup<Handler>
  ) {
    var connection = connection
    connection.certificate = chain[0]
    let current = state.withLock { state in
      state.connections.identify(connection)
      let fresh = chain.dropFirst().filter { !state.intermediates.contains(where: $0.isSame) }
      state.intermediates = (state.intermediates + fresh).suffix(64)
      return state.setup
    }
    if current !== setup { cutUnlessAdmitted(connection, by: current) }
  }

  private func cutUnlessAdmitted(_ connection: OpenConnection, by setup: ServerSetup<Handler>) {
    guard let certificate = connection.certificate,
      let objection = setup.context.trust.objection(
        to: certificate, through: state.withLock { $0.intermediates })
    else { return }
    setup.services[connection.loopIndex].noteRefusedConnection(
      from: connection.socket.peerHost, reason: objection)
    connection.socket.cut()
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

  private func admit(_ socket: Socket, to loopIndex: Int) {
    let connection = OpenConnection(socket: socket, watch: Watch(on: loops[loopIndex]), loopIndex: loopIndex)
    let hasRoom = state.withLock { $0.connections.admit(connection, limit: $0.setup.limits.connections) }
    guard hasRoom else {
      let reason = "\(setup.limits.connections) connections are open, which is the limit"
      return setup.services[loopIndex].noteRefusedConnection(from: socket.peerHost, reason: reason)
    }
    loops[loopIndex].spawn {
      await self.serve(connection)
      self.state.withLock { $0.connections.remove(connection) }
    }
  }
}
