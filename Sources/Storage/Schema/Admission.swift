import Basics
import Postgres

/// The checks on each new connection, before the appliance uses it. A `Failure` needs an operator; a
/// `DatabaseError` may clear by itself, or on the next host.
package enum Admission {
  package static func check(_ connection: Connection, tenant: String, timeout: Duration) async throws {
    if try await connection.hasOwnServerProcess() {
      // Every statement is meant to use an index, even if its cached plan was made while the table was empty.
      try await connection.run(
        """
        SELECT set_config('enable_seqscan', 'off', false), set_config('jit', 'off', false),
          set_config('plan_cache_mode', 'force_generic_plan', false),
          set_config('default_transaction_isolation', 'read committed', false),
          set_config('client_min_messages', 'warning', false),
          set_config('lock_timeout', \(String(timeout.milliseconds)), false),
          set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)
        """)
    }
    try await requireWritable(connection)
    if try await connection.run("SELECT current_setting('synchronous_commit') = 'off'").only()[0] {
      throw Failure(
        "commits are not durable; run ALTER ROLE ... SET synchronous_commit = on for the daemon's role")
    }
    if try await connection.run("SELECT current_setting('client_min_messages') = 'error'").only()[0] {
      throw Failure(
        "a commit that misses its standby would go unnoticed; run ALTER ROLE ... SET client_min_messages = warning "
          + "for the daemon's role")
    }
    try await requireServable(connection, tenant: tenant)
  }

  @Sendable package static func requireWritable(_ connection: Connection) async throws {
    if try await connection.run("SELECT current_setting('transaction_read_only') = 'on'").only()[0] {
      throw DatabaseError("the database is read-only", state: "25006")
    }
  }

  package static func requireServable(_ connection: Connection, tenant: String) async throws {
    guard try await connection.run("SELECT to_regnamespace('vitakyc') IS NOT NULL").only()[0] else {
      throw Failure("the database is not set up; run \"vitakyc init\"")
    }
    do {
      try await requireTenant(tenant, on: connection)
      try await requireKnownSchema(on: connection)
    } catch let error as DatabaseError where error.state == "42501" {
      throw Failure(
        "the daemon's role lacks its privileges (\(error)); run \"vitakyc migrate\" to grant them")
    }
  }

  package static func requireTenant(_ tenant: String, on connection: Connection) async throws {
    let owner: String = try await connection.run("SELECT id FROM vitakyc.tenant").only()[0]
    guard owner == tenant else {
      throw Failure(
        "E_TENANT_LOCKED: this database belongs to tenant \(owner), not \(tenant); correct tenant_id or database.url"
      )
    }
  }

  /// The schema's version, once it is known not to be too new for this program.
  package static func schemaVersion(on connection: Connection) async throws -> Int {
    let row = try await connection.run(
      "SELECT coalesce(max(version), 0), coalesce(max(readable_from), 0) FROM vitakyc.migrations"
    ).only()
    let version: Int = try row[0]
    let readableFrom: Int = try row[1]
    guard readableFrom <= Migrations.latest else {
      throw Failure(
        "the schema is at version \(version), too new for this program (\(Migrations.latest)); upgrade it")
    }
    return version
  }

  package static func requireKnownSchema(on connection: Connection) async throws {
    let version = try await schemaVersion(on: connection)
    guard version >= Migrations.latest else {
      throw Failure(
        "the schema is at version \(version) and \(Migrations.latest) is needed; run \"vitakyc migrate\"")
    }
  }
}
