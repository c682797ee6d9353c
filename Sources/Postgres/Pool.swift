import Basics
import EventLoop
import Synchronization

/// A few connections on one loop, opened as they are needed and replaced as they fail.
package final class Pool: Sendable {
  private struct State {
    var idle: [Connection] = []
    var lent = 0
    /// In order of arrival. One that is removed from here has been given a turn.
    var waiting: [Watch] = []
  }

  private enum Source {
    case connector(Connector)
    case only(Connection)
  }

  private let state = Mutex(State())
  package let timeout: Duration
  private let source: Source
  private let loop: EventLoop
  private let size: Int

  package init(_ connector: Connector, size: Int, on loop: EventLoop) {
    (source, timeout, self.size, self.loop) = (.connector(connector), connector.timeout, size, loop)
  }

  /// A pool of one connection that is never replaced, so that all its work can be one transaction.
  package init(only connection: Connection, on loop: EventLoop) {
    (source, timeout, size, self.loop) = (.only(connection), connection.timeout, 1, loop)
  }

  @discardableResult
  package func run(_ statement: SQL) async throws -> Rows {
    try await withConnection { try await $0.run(statement) }
  }

  /// Runs `opening`, then `work`, in one transaction. The server ends it if this process falls silent for
  /// `patience`, so its locks never wait long on a frozen one. A pool of one connection is already in its own.
  package func transaction<Value>(opening: String, patience: Duration, _ work: (Pool) async throws -> Value)
    async throws -> Value
  {
    guard case .connector = source else { return try await work(self) }
    return try await withConnection { connection in
      let guarded =
        "BEGIN; SET LOCAL idle_in_transaction_session_timeout = \(patience.milliseconds); \(opening)"
      try await connection.run(script: guarded, until: .after(timeout))
      // If this throws, the connection is dropped and the transaction with it.
      let value = try await work(Pool(only: connection, on: loop))
      try await connection.run(script: "COMMIT", until: .after(timeout))
      return value
    }
  }

  package func withConnection<Value>(_ use: (Connection) async throws -> Value) async throws -> Value {
    try await takeTurn()
    defer { passTurn() }
    let connection = try await takeConnection()
    defer {
      let isReusable = connection.isReusable
      // What broke one connection, a failover or a cut link, has most likely broken the idle ones too.
      state.withLock { if isReusable { $0.idle.append(connection) } else { $0.idle = [] } }
    }
    return try await use(connection)
  }

  private func takeConnection() async throws -> Connection {
    switch source {
    case .only(let connection):
      state.withLock { $0.idle = [] }
      return connection
    case .connector(let connector):
      while let connection = state.withLock({ $0.idle.popLast() }) {
        if connection.isReusable, connector.isCurrent(connection) { return connection }
      }
      return try await connector.connect(on: loop)
    }
  }

  private func takeTurn() async throws {
    let turn: Watch? = state.withLock { state in
      if state.lent < size {
        state.lent += 1
        return nil
      }
      state.waiting.append(Watch(on: loop))
      return state.waiting.last
    }
    guard let turn else { return }
    try? await turn.wait(for: .readable, until: .after(timeout / 2))
    let wasPassedOver = state.withLock { state in
      state.waiting.firstIndex { $0 === turn }.map { state.waiting.remove(at: $0) } != nil
    }
    if wasPassedOver { throw Overloaded() }
  }

  private func passTurn() {
    let next: Watch? = state.withLock { state in
      if state.waiting.isEmpty { state.lent -= 1 }
      return state.waiting.isEmpty ? nil : state.waiting.removeFirst()
    }
    next?.notify()
  }
}
