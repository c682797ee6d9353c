import AuditLog
import Basics
import Crypto
import EventLoop
import Files
import JSON
import Postgres
import Records
import Synchronization
import WORMCopy

/// What the appliances of one test share, and what its database's administrator can do.
final class Bank: Sendable {
  static let tenant = "banque-essai"
  @TaskLocal static var current: Bank?

  let folder: Path
  /// The first signing key, which is all that an auditor is given.
  let auditKey: VerifierKey
  private let database: String
  private let dba: Pool
  private let timeSkipped = Mutex(Duration.zero)

  init() async throws {
    database = "test_" + randomBytes(6).hex
    folder = try Path.newTemporaryFolder()
    let settings = try Self.settings(database, in: folder, appliance: "first")
    try await Cluster.createDatabase(database, for: settings)
    auditKey = try Installer(settings).firstKey()
    dba = Pool(try Cluster.connector(to: database, as: .dba), size: 1, on: Cluster.loop)
  }

  func remove() async throws {
    try await Cluster.run("DROP DATABASE \(database) WITH (FORCE)")
    try folder.remove()
  }

  func settings(of appliance: String) throws -> StorageSettings {
    try Self.settings(database, in: folder, appliance: appliance)
  }

  var owner: DatabaseAddress { get throws { try Cluster.address(of: database, as: .owner) } }

  func newPath() -> Path { folder / randomBytes(6).hex }

  private static func settings(_ database: String, in folder: Path, appliance: String) throws
    -> StorageSettings
  {
    var worm = ArchiveSettings(folder: folder / "worm-\(appliance)")
    worm.longestLag = .minutes(10)
    var settings = StorageSettings(
      tenant: tenant, database: try Cluster.address(of: database, as: .daemon), keysFolder: folder / "keys",
      archive: worm)
    settings.timeout = Cluster.timeout
    settings.connections = 6
    return settings
  }
}

/// Business time. It runs as the system's clock does, ahead by all that the test has skipped.
extension Bank {
  var now: Timestamp { .now + timeSkipped.withLock { $0 } }

  func skip(_ span: Duration) { timeSkipped.withLock { $0 += span } }

  func skip(years: Int) {
    let start = now
    skip(start.adding(years: years) - start)
  }
}

/// An entry as the database has it. It is read apart from the product's own types, since its format is a promise.
struct Logged: Equatable {
  let line: String
  let json: JSON

  init(_ line: String) {
    self.line = line
    json = (try? JSON(parsing: line.bytes)) ?? .null
  }

  var index: Int { json["index"].integer ?? -1 }
  var type: String { json["type"].string ?? "" }
  var actor: String { json["actor"].string ?? "" }
  var session: String? { json["session"].string }
  var data: JSON { json["data"] }
}

/// The administrator's side.
extension Bank {
  typealias Undo = @Sendable () async throws -> Void

  /// The first column of a query.
  func column<Value: SQLValue>(_ query: SQL, as type: Value.Type = String.self) async throws -> [Value] {
    try await dba.run(query).map { try $0[0] }
  }

  func count(_ rows: SQL) async throws -> Int { try await dba.run("SELECT count(*) FROM \(rows)").only()[0] }

  func entries(_ type: String? = nil) async throws -> [Logged] {
    let all: [String] = try await column("SELECT line FROM audit_entries ORDER BY index")
    return all.map(Logged.init).filter { type == nil || $0.type == type }
  }

  /// Runs statements as a superuser, with the triggers off.
  func tamper(_ statements: SQL) async throws {
    try await dba.withConnection { try await $0.run(script: statements.withLiterals) }
  }

  /// Gives what puts a session's row back as it is now.
  func keepRow(of customer: Customer) async throws -> Undo {
    let copy = SQL(stringLiteral: "public.row_" + randomBytes(6).hex)
    let id = customer.id
    try await tamper("CREATE TABLE \(copy) AS SELECT * FROM sessions WHERE id = \(id)")
    return {
      try await self.tamper(
        "DELETE FROM sessions WHERE id = \(id); INSERT INTO sessions SELECT * FROM \(copy)")
    }
  }

  /// Gives what puts every table back as it is now.
  func backUp() async throws -> Undo {
    let tables: [String] = try await column(
      "SELECT relname::text FROM pg_class WHERE relnamespace = 'vitakyc'::regnamespace AND relkind = 'r'")
    let copies = tables.map { "CREATE TABLE backup.\($0) AS TABLE \($0);" }.joined()
    let returns = tables.map { "DELETE FROM \($0); INSERT INTO \($0) TABLE backup.\($0);" }.joined()
    try await tamper(SQL(stringLiteral: "CREATE SCHEMA backup;" + copies))
    return { try await self.tamper(SQL(stringLiteral: returns)) }
  }
}
