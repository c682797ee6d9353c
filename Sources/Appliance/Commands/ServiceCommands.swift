import Basics
import JSON
import Postgres
import Store
import Systemd

extension Command {
  static let serve = Command(name: "serve", summary: "Run the appliance.", options: [.config]) { invocation in
    let (configuration, journal) = (try invocation.configuration(), Journal())
    defer { journal.flush() }
    do {
      try await Store.admit(configuration.store, on: invocation.loop)
    } catch let error as DatabaseError {
      journal.record(.warning, "store.unavailable", "starting without the database: \(error)")
    }
    try await Daemon(configuration, on: invocation.loop, journal: journal).run()
  }

  static let initialise = Command(
    name: "init", summary: "Create the keys and the schema, and lock the database to the tenant.",
    options: [.config, .json]
  ) { invocation in
    let configuration = try invocation.configuration()
    let isNew = try await installer(configuration, invocation).initialise()
    let key = try await configuration.openStore(on: [invocation.loop]).log.inspect().key
    let tenant = configuration.api.tenant
    let outcome =
      isNew
      ? "The database is set up and locked to \(tenant).\n"
        + "Back \(configuration.store.keysFolder) up now: without those keys, nothing stored can be read."
      : "The database was already set up for \(tenant); nothing was changed."
    invocation.report(
      ["tenant_id": tenant, "audit_key": key.description, "created": isNew],
      or: "\(outcome)\nExports are verified with this public key:\n\(key)")
  }

  static let migrate = Command(
    name: "migrate", summary: "Bring the schema up to this version.", options: [.config, .json]
  ) { invocation in
    let (from, to) = try await installer(invocation.configuration(), invocation).migrate()
    invocation.report(
      ["from": from, "to": to],
      or: from == to
        ? "The schema is up to date, at version \(to)." : "The schema went from version \(from) to \(to).")
  }

  private static func installer(_ configuration: Configuration, _ invocation: Invocation) async throws
    -> Installer
  {
    try await Installer(configuration.store, owner: configuration.ownerAddress(), on: invocation.loop)
  }
}
