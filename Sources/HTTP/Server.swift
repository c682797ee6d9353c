import Basics
import Crypto
import EventLoop
import Synchronization
import TLS

/// What answers the requests of one loop.
package protocol Service: Sendable {
  /// Who is on the other end, worked out once for each connection.
  associatedtype Caller

  func identify(_ certificate: Certificate) -> Caller
  func respond(to head: Head, body: RequestBody, from caller: Caller) async -> Response
  func respond(to error: MessageError) -> Response
  /// A connection was turned away before any request.
  func noteRefusedConnection(from host: String?, reason: String)
}

package struct ServerLimits: Sendable {
  package var connections = 4096
  package var headerBytes = 32 << 10
  package var handshakeTime = Duration.seconds(10)
  package var headerTime = Duration.seconds(10)
  /// For a whole JSON body, and for each silence within an upload or a reply.
  package var bodyTime = Duration.seconds(60)
  /// Above nginx's 60 s, so that the proxy closes an idle connection first and never reuses one as we close it.
  package var idleTime = Duration.seconds(120)

  package init() {}
}

/// Accepts TLS connections and deals them out to the loops in turn, one task for each.
package final class Server<Handler: Service>: Sendable {
  let limits: ServerLimits
  let context: TLSContext
  let isStopping = Atomic(false)
  private let workers: [(loop: EventLoop, service: Handler)]
  private let connections = Mutex<[ObjectIdentifier: Watch]>([:])
  private let listenerWatch: Watch

  package init(workers: [(loop: EventLoop, service: Handler)], context: TLSContext, limits: ServerLimits) {
    (self.workers, self.context, self.limits) = (workers, context, limits)
    listenerWatch = Watch(on: workers[0].loop)
  }

  package func start(on listener: Socket) throws {
    try listenerWatch.follow(listener.descriptor, for: .readable)
    workers[0].loop.spawn { await self.acceptConnections(on: listener) }
  }

  /// Stops accepting, closes idle connections and lets requests in flight finish. Gives the number of
  /// connections still open when `grace` ran out.
  package func stop(grace: Duration) async -> Int {
    isStopping.store(true, ordering: .sequentiallyConsistent)
    listenerWatch.notify()
    let deadline = Deadline.after(grace)
    while connections.withLock({ !$0.isEmpty }), !deadline.hasPassed {
      for watch in connections.withLock({ Array($0.values) }) { watch.notify() }
      await workers[0].loop.sleep(for: .milliseconds(25))
    }
    return connections.withLock { $0.count }
  }

  private func acceptConnections(on listener: Socket) async {
    var turn = 0
    while !isStopping.load(ordering: .sequentiallyConsistent) {
      do {
        guard let socket = try listener.accept() else {
          try await listenerWatch.wait(for: .readable, until: .never)
          continue
        }
        turn += 1
        admit(socket, to: workers[turn % workers.count])
        if turn.isMultiple(of: 32) { await Task.yield() }
      } catch {
        // Out of file descriptors, most likely. Those who wait stay in the kernel's queue.
        workers[0].service.noteRefusedConnection(from: nil, reason: "\(error)")
        await workers[0].loop.sleep(for: .milliseconds(50))
      }
    }
  }

  private func admit(_ socket: Socket, to worker: (loop: EventLoop, service: Handler)) {
    let watch = Watch(on: worker.loop)
    let hasRoom = connections.withLock { connections in
      guard connections.count < limits.connections else { return false }
      connections[ObjectIdentifier(watch)] = watch
      return true
    }
    guard hasRoom else {
      let reason = "\(limits.connections) connections are open, which is the limit"
      return worker.service.noteRefusedConnection(from: socket.peerHost, reason: reason)
    }
    worker.loop.spawn {
      await self.serve(socket, watch: watch, with: worker.service)
      self.connections.withLock { $0[ObjectIdentifier(watch)] = nil }
    }
  }
}
