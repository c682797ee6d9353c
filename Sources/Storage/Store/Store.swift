import AuditLog
import Basics
import EventLoop
import Files
import Postgres

package struct StoreSettings: Sendable {
  package let tenant: String
  package let database: DatabaseAddress
  package let keysFolder: Path
  package let sealing: SealingSettings
  /// Shared out between the pools, each of which has a least size.
  package var connections = 16
  package var timeout = Duration.seconds(3)
  package var evidenceTablespace: String?
  /// Where the dashboard's days begin; nil for UTC.
  package var timeZone: TimeZone?
  /// Where the daemon keeps its index of sessions.
  package var indexFolder: Path?
  /// Only the daemon writes that index. A command works on a copy.
  package var isDaemon = false

  package init(tenant: String, database: DatabaseAddress, keysFolder: Path, sealing: SealingSettings) {
    (self.tenant, self.database, self.keysFolder, self.sealing) = (tenant, database, keysFolder, sealing)
  }
}

/// The database as one process sees it: one writer, its sealed copy, and pools of connections.
package final class Store: Sendable {
  /// What one loop uses: a pool for sessions, and one for what is large or slow.
  package struct Lane: Sendable {
    package let sessions: Sessions
    package let uploads: Uploads
    package let events: Events
    package let entries: LogReader
    package let dashboard: Dashboard
    package let loop: EventLoop

    init(
      quick: Pool, bulk: Pool, log: Log, keys: Keyring, opened: OpenedRows, index: SessionIndex,
      zone: TimeZone?,
      on loop: EventLoop
    ) {
      sessions = Sessions(pool: quick, log: log, keys: keys, opened: opened, index: index, on: loop)
      (dashboard, self.loop) = (Dashboard(pool: bulk, zone: zone), loop)
      (uploads, events, entries) = (
        Uploads(pool: bulk, log: log), Events(pool: bulk, log: log), LogReader(pool: bulk)
      )
    }
  }

  package let keys: Keyring
  package let log: Log
  package let sealer: Sealer
  package let index: SessionIndex
  package let openedRows: OpenedRows
  package let lists: Lists
  /// For staff, the core system and the appliance's own work, in the order of the loops. They share two pools.
  package let lanes: [Lane]
  /// For customers alone, so that no search or chore holds them up. Each has pools that its own loop watches, so
  /// no request leaves its thread.
  package let customerLanes: [Lane]
  let sealedFolder: Path
  private let connector: Connector

  /// Connects to nothing yet, so the appliance can start while the database is away.
  package init(_ settings: StoreSettings, loops: [EventLoop]) throws {
    let keys = try Keyring(folder: settings.keysFolder, tenant: settings.tenant)
    let connector = Connector(settings.database, timeout: settings.timeout) {
      try await Admission.check($0, tenant: settings.tenant, timeout: settings.timeout)
    }
    let (last, backlog) = (loops[loops.count - 1], SealBacklog(longestLag: settings.sealing.longestLag))
    let log = Log(pool: Pool(connector, size: 1, on: last), keys: keys, backlog: backlog, on: last)
    let opened = OpenedRows(keys: keys)
    openedRows = opened
    let reader = LogReader(pool: Pool(connector, size: 1, on: loops[0]))
    let index = SessionIndex(settings, log: log, reader: reader, keys: keys, on: loops[0])
    self.index = index
    func lane(quick: Pool, bulk: Pool, on loop: EventLoop) -> Lane {
      Lane(
        quick: quick, bulk: bulk, log: log, keys: keys, opened: opened, index: index, zone: settings.timeZone,
        on: loop)
    }
    let sharedSize = max(2, settings.connections / 5)
    let sharedQuick = Pool(connector, size: sharedSize, on: loops[0])
    let sharedBulk = Pool(connector, size: sharedSize, on: loops[0])
    lanes = loops.map { lane(quick: sharedQuick, bulk: sharedBulk, on: $0) }
    // The writer and the sealer have one connection each.
    let share = max(2, (settings.connections - 2 - 2 * sharedSize) / loops.count)
    customerLanes = loops.map { loop in
      let quick = Pool(connector, size: share / 2, on: loop)
      let bulk = Pool(connector, size: share - share / 2, on: loop)
      return lane(quick: quick, bulk: bulk, on: loop)
    }
    lists = Lists(log: log, reader: lanes[0].entries, keys: keys)
    sealer = Sealer(files: SealedFiles(settings.sealing, keys: keys), log: log, reader: reader, on: loops[0])
    (self.keys, self.log, sealedFolder, self.connector) = (keys, log, settings.sealing.folder, connector)
  }

  /// Takes up a new address or password for the connections to come, once it is found to work.
  package func reconnect(with settings: StoreSettings, on loop: EventLoop) async throws {
    do { try await connector.use(settings.database, on: loop) } catch {
      throw Failure("the new database.url or password does not work: \(error)")
    }
  }

  /// Throws a `Failure` if the database can never be served as it is, such as another tenant's.
  package static func admit(_ settings: StoreSettings, on loop: EventLoop) async throws {
    let connection = try await Connector(settings.database, timeout: settings.timeout).connect(on: loop)
    try await Admission.check(connection, tenant: settings.tenant, timeout: settings.timeout)
  }
}
