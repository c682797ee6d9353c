import Basics
import EventLoop
import Synchronization

/// How to reach the database, and what a connection must pass before it is used.
package final class Connector: Sendable {
  package typealias Admission = @Sendable (Connection) async throws -> Void

  private let current: Mutex<DatabaseAddress>
  package let timeout: Duration
  private let admit: Admission

  /// A `DatabaseError` from `admit` moves on to the next host; any other error is final.
  package init(_ address: DatabaseAddress, timeout: Duration, admit: @escaping Admission = { _ in }) {
    current = Mutex(address)
    (self.timeout, self.admit) = (timeout, admit)
  }

  /// For new connections from now on, such as after a change of password. Throws, and changes nothing, unless
  /// one can be made there.
  package func use(_ address: DatabaseAddress, on loop: EventLoop) async throws {
    guard current.withLock({ $0 }) != address else { return }
    _ = try await Connector(address, timeout: timeout, admit: admit).connect(on: loop)
    current.withLock { $0 = address }
  }

  package func connect(on loop: EventLoop) async throws -> Connection {
    let hosts = current.withLock { $0 }.hosts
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
