import AuditLog
import Basics
import EventLoop
import Files
import Postgres

/// `init` and `migrate`: the only code that runs as the schema's owner. Each is one transaction.
package struct Installer {
  private let settings: StoreSettings
  private let connection: Connection

  package init(_ settings: StoreSettings, owner: DatabaseAddress, on loop: EventLoop) async throws {
    self.settings = settings
    connection = try await Connector(owner, timeout: .seconds(30)).connect(on: loop)
    // The lock makes a second installer wait, and ends with the transaction.
    try await connection.run(script: "BEGIN; SELECT pg_advisory_xact_lock(hashtext('vitakyc'))")
  }

  /// Sets an empty database up and locks it to the tenant. False if that was done before.
  package func initialise() async throws -> Bool {
    guard try await !isInitialised() else {
      try await Admission.requireTenant(settings.tenant, on: connection)
      return false
    }
    let encoding: String = try await connection.run("SELECT current_setting('server_encoding')").only()[0]
    guard encoding == "UTF8" else {
      throw Failure(
        "the database's encoding is \(encoding); create it with ENCODING 'UTF8' TEMPLATE template0")
    }
    _ = try await applyMigrations()
    try Keyring.createMissing(in: settings.keysFolder, tenant: settings.tenant)
    try settings.sealing.folder.createFolder()
    let keys = try Keyring(folder: settings.keysFolder, tenant: settings.tenant)
    guard Keyring.Kind.allCases.allSatisfy({ keys.ids($0).count == 1 }),
      try settings.sealing.folder.children().allSatisfy({ $0 == "lost+found" })
    else {
      throw Failure(
        "the database is empty but \(settings.keysFolder) or \(settings.sealing.folder) has a history; "
          + "restore the database, or give a new installation folders of its own")
    }
    let head = LogHead(
      Frontier(), lastTime: Timestamp(seconds: 0), masterKey: keys.ids(.master)[0],
      signer: keys.signer(keys.ids(.signing)[0])!)
    try await connection.run("INSERT INTO vitakyc.tenant (id) VALUES (\(settings.tenant))")
    try await connection.run(
      "INSERT INTO vitakyc.audit_head (\(LogHead.columns)) VALUES (\(head.values(keys)))")
    try await connection.run(script: "COMMIT")
    return true
  }

  /// Applies the steps that are missing, and grants the daemon's role its privileges again.
  package func migrate() async throws -> (from: Int, to: Int) {
    guard try await isInitialised() else { throw Failure("the database is not set up; run \"vitakyc init\"") }
    try await Admission.requireTenant(settings.tenant, on: connection)
    let before = try await applyMigrations()
    try await connection.run(script: "COMMIT")
    return (before, max(before, Migrations.latest))
  }

  private func isInitialised() async throws -> Bool {
    try await connection.run("SELECT to_regclass('vitakyc.tenant') IS NOT NULL").only()[0]
  }

  /// Gives the version that the schema had.
  private func applyMigrations() async throws -> Int {
    let role = try await daemonRole()
    try await connection.run(script: Migrations.ledger)
    let current = try await Admission.schemaVersion(on: connection)
    let tablespace = settings.evidenceTablespace.map { "TABLESPACE \(SQL.quoted(name: $0))" } ?? ""
    for (position, script) in Migrations.all(evidenceTablespace: tablespace).enumerated().dropFirst(current) {
      try await connection.run(script: script)
      try await connection.run(
        "INSERT INTO vitakyc.migrations (version, readable_from) VALUES (\(position + 1), \(position + 1))")
    }
    try await connection.run(script: Migrations.privileges(for: SQL.quoted(name: role)))
    return current
  }

  private func daemonRole() async throws -> String {
    guard let role = settings.database.user else { throw Failure("database.url must name the daemon's role") }
    let rows = try await connection.run(
      "SELECT pg_has_role(oid, current_user, 'MEMBER') FROM pg_roles WHERE rolname = \(role)")
    guard let isOwner: Bool = try rows.first?[0] else {
      throw Failure(
        "the role \(role) does not exist; ask the DBA for CREATE ROLE \(SQL.quoted(name: role)) LOGIN")
    }
    guard !isOwner else {
      throw Failure(
        "the role \(role) is a superuser or would own the audit log; give database.url a role of its own, "
          + "apart from that of database.owner_url")
    }
    return role
  }
}
