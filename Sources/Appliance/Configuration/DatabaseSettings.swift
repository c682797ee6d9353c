import Basics
import Files
import JSON
import Postgres
import Store

/// A connection string and the file that holds its password.
struct DatabaseAccount: Sendable {
  private let address: DatabaseAddress
  private let passwordFile: Path?

  init?(_ section: Section, url: String, passwordFile: String, isRequired: Bool) {
    func read(_ value: JSON) throws -> DatabaseAddress {
      try DatabaseAddress(value.asString()).orInvalid(
        "must be a libpq URL, such as postgresql://user@host/database")
    }
    self.passwordFile = section.form.optional(passwordFile, section.path)
    guard let address = isRequired ? section.form.required(url, read) : section.form.optional(url, read)
    else {
      return nil
    }
    self.address = address
  }

  /// Read late, since the owner's password is not there for the daemon to read.
  func withPassword() throws -> DatabaseAddress {
    var address = address
    if let passwordFile { address.use(password: String(try passwordFile.readText().prefix { $0 != "\n" })) }
    return address
  }
}

extension StoreSettings {
  init?(_ root: Section, database: Section, tenant: String) {
    let account = DatabaseAccount(database, url: "url", passwordFile: "password_file", isRequired: true)
    let keys = root.form.required("keys_dir", root.path)
    let sealed = root["audit"].form.required("sealed_dir", root.path)
    let (connections, timeout) = (
      database.count("connections", in: 3...1000), database.seconds("timeout_seconds")
    )
    let tablespace = database.form.optional("evidence_tablespace") { try $0.asString() }
    var address: DatabaseAddress?
    do { address = try account?.withPassword() } catch {
      database.form.refuse("password_file", "is unusable: \(error)")
    }

    guard let address, let keys, let sealed else { return nil }
    self.init(tenant: tenant, database: address, keysFolder: keys, sealedFolder: sealed)
    (self.connections, self.timeout) = (connections ?? self.connections, timeout ?? self.timeout)
    evidenceTablespace = tablespace
  }
}
