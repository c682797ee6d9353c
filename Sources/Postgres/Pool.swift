import Basics
import EventLoop
import Synchronization

/// How to reach the database, and what a connection must pass before it is used.
package struct Connector: Sendable {
  package typealias Admission = @Sendable (Connection) async throws -> Void

  private let address: DatabaseAddress
  package let timeout: Duration
  private let admit: Admission

  /// A `DatabaseError` from `admit` moves on to the next host; any other error is final.
  package init(_ address: DatabaseAddress, timeout: Duration, admit: @escaping Admission = { _ in }) {
    (self.address, self.timeout, self.admit) = (address, timeout, admit)
  }

  package func connect(on loop: EventLoop) async throws -> Connection {
    let hosts = address.hosts
    var problems: [String] = []
    for host in hosts {
      let deadline = Deadline.after(timeout / hosts.count)
      let targets: [[String: String]]
      do {
        targets = try await DatabaseAddress.resolve(host, on: loop, until: deadline)
      } catch {
        problems.append(error is TimedOut ? "DNS did not answer in time" : "\(error)")
        continue
      }
      for target in targets {
        do {
          let connection = try await Connection(target, timeout: timeout, on: loop, until: deadline)
          try await admit(connection)
          return connection
        } catch let error as DatabaseError {
          problems.append(error.description)
        }
      }
    }
    throw DatabaseError(problems.joined(separator: "; "))
  }
}

/// A few connections on one loop, opened as they are needed and replaced as they fail.
package final class Pool: Sendable {
  private struct State {
    var idle: [Connection] = []
    var lent = 0
    /// In order of arrival. One that is removed from here has been given a turn.
    var waiting: [Watch] = []
  }

  private let state = Mutex(State())
  private let connector: Connector
  private let loop: EventLoop
  private let size: Int

  package init(_ connector: Connector, size: Int, on loop: EventLoop) {
    (self.connector, self.size, self.loop) = (connector, size, loop)
  }

  @discardableResult
  package func run(_ statement: SQL) async throws -> Rows {
    try await withConnection { try await $0.run(statement) }
  }

  package func withConnection<Value>(_ use: (Connection) async throws -> Value) async throws -> Value {
    try await takeTurn()
    defer { passTurn() }
    let connection = if let idle = takeIdle() { idle } else { try await connector.connect(on: loop) }
    defer {
      let isReusable = connection.isReusable
      // What broke one connection, a failover or a cut link, has most likely broken the idle ones too.
      state.withLock { if isReusable { $0.idle.append(connection) } else { $0.idle = [] } }
    }
    return try await use(connection)
  }

  private func takeIdle() -> Connection? {
    while let connection = state.withLock({ $0.idle.popLast() }) {
      if connection.isReusable { return connection }
    }
    return nil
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
    try? await turn.wait(for: .readable, until: .after(connector.timeout / 2))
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
