// The use cases and the storage, called in this process against a real PostgreSQL. A suite marked `.database` gives
// each of its tests a `Bank`: a database, keys and a clock of its own. A test starts an `Appliance` on it, and acts as
// a `Customer` or as staff. No chore runs by itself, so a test calls the one that it needs and waits for nothing.
import Basics
import EventLoop
import Files
import Foundation
import Postgres
import Testing
import WORMCopy

@testable import Records

/// The server that `with-database` has started.
enum Cluster {
  enum Role: String {
    case daemon = "vitakyc"
    case owner = "vitakyc_owner"
    /// A superuser for whom no trigger fires.
    case dba
    case postgres
  }

  static let socketFolder = ProcessInfo.processInfo.environment["VITAKYC_TEST_CLUSTER"]
  /// A loop's thread never ends, so all tests share this one.
  static let loop = EventLoop()
  /// Long enough for a machine that is busy compiling.
  static let timeout = Duration.seconds(30)
  /// The test runner starts every test at once, which would use up the server's connections.
  static let places = FairSemaphore(places: 4)

  private static let template = Task { try await makeTemplate() }

  static func address(of database: String, as role: Role) throws -> DatabaseAddress {
    try #require(DatabaseAddress("host=\(socketFolder ?? "") dbname=\(database) user=\(role.rawValue)"))
  }

  static func connector(to database: String, as role: Role) throws -> Connector {
    Connector(try address(of: database, as: role), timeout: timeout)
  }

  static func run(_ script: String, in database: String = "postgres", as role: Role = .postgres) async throws
  {
    try await connector(to: database, as: role).connect(on: loop).run(script: script)
  }

  /// Copies the template, then does what is left of `vitakyc init`: the keys, the tenant and the log's first head.
  static func createDatabase(_ name: String, for settings: StorageSettings) async throws {
    try await run("CREATE DATABASE \(name) OWNER vitakyc_owner TEMPLATE \(template.value)")
    try await run(Installer(settings).firstRows(), in: name, as: .owner)
  }

  /// Every migration, and no row that depends on a key.
  private static func makeTemplate() async throws -> String {
    let name = "migrated"
    try await run(
      """
      CREATE ROLE vitakyc LOGIN;
      CREATE ROLE vitakyc_owner LOGIN;
      CREATE ROLE dba LOGIN SUPERUSER;
      ALTER ROLE dba SET session_replication_role = replica;
      ALTER ROLE dba SET search_path = vitakyc;
      ALTER ROLE dba SET client_min_messages = warning;
      """)
    try await run("CREATE DATABASE \(name) OWNER vitakyc_owner")
    let unused = Path("/nonexistent")
    let settings = StorageSettings(
      tenant: Bank.tenant, database: try address(of: name, as: .daemon), keysFolder: unused,
      archive: ArchiveSettings(folder: unused))
    try await run(Installer(settings).migrations(after: 0), in: name, as: .owner)
    return name
  }
}

/// Gives each test its own `Bank.current`, or skips it if there is no server.
struct DatabaseTrait: SuiteTrait, TestTrait, TestScoping {
  let isRecursive = true

  func prepare(for test: Test) async throws {
    let reason: Comment = "not_run, since there is no PostgreSQL; use make check"
    try await ConditionTrait.enabled(if: Cluster.socketFolder != nil, reason).prepare(for: test)
  }

  func provideScope(
    for test: Test, testCase: Test.Case?, performing function: @concurrent @Sendable () async throws -> Void
  ) async throws {
    try await Cluster.places.pass(on: Cluster.loop, until: .never) {
      let bank = try await Bank()
      do {
        try await Bank.$current.withValue(bank) { try await function() }
      } catch {
        Issue.record(error)
      }
      try await bank.remove()
    }
  }
}

extension Trait where Self == DatabaseTrait {
  static var database: Self { DatabaseTrait() }
}
