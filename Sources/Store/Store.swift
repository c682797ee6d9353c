import Basics
import EventLoop
import Files
import Postgres

package struct StoreSettings: Sendable {
  package let tenant: String
  package let database: DatabaseAddress
  package let keysFolder: Path
  package let sealedFolder: Path
  /// Shared out between the loops, each of which needs two.
  package var connections = 16
  package var timeout = Duration.seconds(3)
  package var evidenceTablespace: String?

  package init(tenant: String, database: DatabaseAddress, keysFolder: Path, sealedFolder: Path) {
    (self.tenant, self.database, self.keysFolder, self.sealedFolder) = (
      tenant, database, keysFolder, sealedFolder
    )
  }
}

/// The database as one process sees it: one writer, and connections for each loop.
package final class Store: Sendable {
  /// What one loop uses. Its connections are watched by that loop, so no request leaves its thread.
  package struct Lane: Sendable {
    package let sessions: Sessions
    package let uploads: Uploads
    package let events: Events
    package let entries: LogReader
  }

  package let log: Log
  /// In the order of the loops.
  package let lanes: [Lane]

  /// Connects to nothing yet, so the appliance can start while the database is away.
  package init(_ settings: StoreSettings, loops: [EventLoop]) throws {
    let keys = try Keyring(folder: settings.keysFolder, tenant: settings.tenant)
    let connector = Connector(settings.database, timeout: settings.timeout) {
      try await Admission.check($0, tenant: settings.tenant, timeout: settings.timeout)
    }
    let log = Log(connector: connector, keys: keys, on: loops[loops.count - 1])
    let share = max(2, (settings.connections - 1) / loops.count)
    self.log = log
    lanes = loops.map { loop in
      let quick = Pool(connector, size: share / 2, on: loop)
      let bulk = Pool(connector, size: share - share / 2, on: loop)
      return Lane(
        sessions: Sessions(pool: quick, log: log, keys: keys, on: loop),
        uploads: Uploads(pool: bulk, keys: keys),
        events: Events(pool: bulk, keys: keys), entries: LogReader(pool: bulk))
    }
  }

  /// Throws a `Failure` if the database can never be served as it is, such as another tenant's.
  package static func admit(_ settings: StoreSettings, on loop: EventLoop) async throws {
    let connection = try await Connector(settings.database, timeout: settings.timeout).connect(on: loop)
    try await Admission.check(connection, tenant: settings.tenant, timeout: settings.timeout)
  }
}
