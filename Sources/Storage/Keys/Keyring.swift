// The appliance's keys. `Keyring` reads them from the keys folder, and `SessionKey` encrypts one session's data.
import AuditLog
import Basics
import Crypto
import Files
import Synchronization

/// The appliance's secrets, one file each in a folder that the database never sees.
package final class Keyring: Sendable {
  /// The keys that rotate. The log's head says which one of each kind is in use.
  package enum Kind: String, CaseIterable, Sendable {
    /// Signs checkpoints.
    case signing
    /// Wraps each session's key.
    case master

    package func fileName(id: String) -> String { "\(rawValue)-\(id)\(suffix)" }

    fileprivate var suffix: String { self == .signing ? ".pem" : ".key" }
    fileprivate func isKind(ofFile name: String) -> Bool {
      name.hasPrefix("\(rawValue)-") && name.hasSuffix(suffix)
    }
  }

  private struct Rotating {
    let signers: [String: NoteSigner]
    let masters: [String: SecretKey]
  }

  package let folder: Path
  /// `integrity.key`: authenticates rows, so that whoever runs the database cannot forge one.
  package let integrity: SecretKey
  /// `lookup.key`: makes the blind indexes by which personal data is found. It outlives a change of master key.
  package let lookup: SecretKey
  private let tenant: String
  private let rotating: Mutex<Rotating>

  package init(folder: Path, tenant: String) throws {
    self.folder = folder
    self.tenant = tenant
    rotating = Mutex(try Self.readRotating(in: folder, tenant: tenant))
    integrity = try Self.read(folder / "integrity.key")
    lookup = try Self.read(folder / "lookup.key")
  }

  /// Loads keys that were added, and forgets those removed. If a file is unusable, nothing changes.
  package func reload() throws {
    let current = try Self.readRotating(in: folder, tenant: tenant)
    rotating.withLock { $0 = current }
  }

  package func ids(_ kind: Kind) -> [String] {
    rotating.withLock { kind == .signing ? $0.signers.keys.sorted() : $0.masters.keys.sorted() }
  }

  package func signer(_ id: String) -> NoteSigner? { rotating.withLock { $0.signers[id] } }

  package func signer(of checkpoint: Checkpoint) -> NoteSigner? {
    rotating.withLock { $0.signers.values }.first { checkpoint.isSigned(by: $0.verifier) }
  }

  package func master(_ id: String) throws -> SecretKey {
    guard let key = rotating.withLock({ $0.masters[id] }) else {
      throw Unavailable("the master key in use is not in this appliance's keys folder")
    }
    return key
  }

  /// Makes the keys that an empty folder lacks, and never touches one that is there. The integrity key is
  /// written last, so that a folder without it was never used and can be completed.
  package static func createMissing(in folder: Path, tenant: String) throws {
    try folder.createFolder()
    let names = try folder.children()
    guard !names.contains("integrity.key") else { return }
    for kind in Kind.allCases where !names.contains(where: kind.isKind) {
      _ = try create(kind, in: folder, tenant: tenant)
    }
    for name in ["lookup.key", "integrity.key"] where !names.contains(name) {
      try write(text(of: SecretKey()), to: folder / name)
    }
  }

  /// Gives the new key's id.
  package func add(_ kind: Kind) throws -> String {
    let id = try Self.create(kind, in: folder, tenant: tenant)
    try reload()
    return id
  }

  private static func create(_ kind: Kind, in folder: Path, tenant: String) throws -> String {
    let (id, content): (String, Bytes)
    if kind == .signing {
      let key = PrivateKey.ed25519()
      id = NoteSigner(name: Checkpoint.origin(forTenant: tenant), key: key)!.verifier.id.hex
      content = key.pem
    } else {
      let key = SecretKey()
      id = Self.id(of: key)
      content = text(of: key)
    }
    try write(content, to: folder / kind.fileName(id: id))
    return id
  }

  private static func write(_ content: Bytes, to file: Path) throws {
    try file.create(content)
    // Whatever the operator's umask, the daemon's group must be able to read it.
    try file.setMode(0o640)
  }

  private static func readRotating(in folder: Path, tenant: String) throws -> Rotating {
    let names = try folder.children()
    let signers = try names.filter(Kind.signing.isKind).map { name in
      let key = PrivateKey(file: try (folder / name).read())
      guard let signer = key.flatMap({ NoteSigner(name: Checkpoint.origin(forTenant: tenant), key: $0) })
      else {
        throw Failure("\(folder / name) is not an Ed25519 private key; restore it from the backup")
      }
      return (signer.verifier.id.hex, signer)
    }
    let masters = try names.filter(Kind.master.isKind).map { try read(folder / $0) }.map { (id(of: $0), $0) }
    guard !signers.isEmpty, !masters.isEmpty else {
      throw Failure(
        "\(folder) lacks a signing key or a master key; run \"vitakyc init\" or restore the backup")
    }
    return Rotating(signers: Dictionary(signers) { $1 }, masters: Dictionary(masters) { $1 })
  }

  private static func id(of key: SecretKey) -> String { key.mac(Framed("key id")).bytes.prefix(4).hex }
  private static func text(of key: SecretKey) -> Bytes { "\(key.bytes.hex)\n".bytes }

  private static func read(_ file: Path) throws -> SecretKey {
    guard let key = Bytes(hex: try file.readText().trimmed).flatMap(SecretKey.init) else {
      throw Failure("\(file) is not 64 hexadecimal digits; restore it from the backup")
    }
    return key
  }
}
