import Basics
import EventLoop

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
