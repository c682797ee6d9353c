import Basics
import EventLoop
import Files
import JSON
import Postgres
import Records
import WORMCopy

/// A connection string and the file that holds its password.
struct DatabaseAccount: Sendable {
  fileprivate let address: DatabaseAddress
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

  /// The password is read only when needed, since the daemon may not read the owner's.
  func withPassword() throws -> DatabaseAddress {
    var address = address
    if let passwordFile { address.use(password: String(try passwordFile.readText().prefix { $0 != "\n" })) }
    return address
  }
}

extension StorageSettings {
  init?(_ root: Section, database: Section, audit: Section, tenant: String, readsPassword: Bool) {
    let account = DatabaseAccount(database, url: "url", passwordFile: "password_file", isRequired: true)
    let keys = root.form.required("keys_dir", root.path)
    let archive = ArchiveSettings(audit)
    let connections = database.count("connections", in: 4...1000)
    let timeout = database.seconds("timeout_seconds")
    let tablespace = database.form.optional("evidence_tablespace") { try $0.asString() }
    let index = audit.form.optional("index_dir", audit.path)
    var address: DatabaseAddress?
    do { address = readsPassword ? try account?.withPassword() : account?.address } catch {
      database.form.refuse("password_file", "is unusable: \(error)")
    }

    guard let address, let keys, let archive else { return nil }
    self.init(tenant: tenant, database: address, keysFolder: keys, archive: archive)
    self.connections = connections ?? self.connections
    self.timeout = timeout ?? self.timeout
    evidenceTablespace = tablespace
    indexFolder = index
  }
}

extension ArchiveSettings {
  fileprivate init?(_ audit: Section) {
    let folder = audit.form.required("sealed_dir", audit.path)
    self.init(folder: folder ?? Path("/"))
    writesFilePerFlush = audit.flag("file_per_flush") ?? writesFilePerFlush
    longestLag = audit.seconds("max_lag_seconds") ?? longestLag
    segmentBytes = audit.count("segment_bytes", in: 4096...1 << 30) ?? segmentBytes
    segmentTime = audit.seconds("segment_seconds") ?? segmentTime
    if folder == nil { return nil }
  }
}

extension Configuration {
  /// The default is not under the WORM folder, which is write-once, nor under /etc, which the packaged units
  /// cannot write.
  var indexFolder: Path {
    storage.indexFolder
      ?? (file.parent == Path("/etc/vitakyc") ? Path("/var/lib/vitakyc/index") : Path("\(file).index"))
  }

  func openStorage(on loops: [EventLoop]) throws -> Storage {
    var settings = storage
    settings.isDaemon = true
    return try openStorage(settings, on: loops)
  }

  /// Opens the storage with a long timeout: a command reads far more in one statement than a request does.
  func openStorage(forCommandOn loop: EventLoop) throws -> Storage {
    var patient = storage
    patient.timeout = max(storage.timeout, .seconds(30))
    return try openStorage(patient, on: [loop])
  }

  func ownerAddress() throws -> DatabaseAddress {
    guard let owner else {
      throw Failure("\(file): database.owner_url is required here; name the role that owns the database")
    }
    return try blaming("database.owner_password_file", owner.withPassword)
  }

  private func openStorage(_ settings: StorageSettings, on loops: [EventLoop]) throws -> Storage {
    guard settings.keysFolder.exists else {
      throw Failure(
        "\(file): keys_dir: \(settings.keysFolder) does not exist; run \"vitakyc init\" or restore the keys")
    }
    var settings = settings
    settings.indexFolder = indexFolder
    return try blaming("keys_dir") { try Storage(settings, loops: loops) }
  }
}
