import AuditLog
import Basics
import Crypto
import Files

/// The appliance's secrets, one file each in a folder that the database never sees.
package struct Keyring: Sendable {
  /// `signing-<id>.pem`: signs checkpoints. The log's head says which one is in use.
  package let signers: [NoteSigner]
  /// `master-<id>.key`, by id: wraps each session's key.
  let masters: [String: SecretKey]
  /// `integrity.key`: authenticates rows, so that whoever runs the database cannot forge one.
  let integrity: SecretKey
  /// `lookup.key`: makes the digests by which personal data is found. It outlives a change of master key.
  let lookup: SecretKey

  package init(folder: Path, tenant: String) throws {
    let names = try folder.children()
    signers = try names.filter { $0.hasPrefix("signing-") && $0.hasSuffix(".pem") }.map { name in
      let key = PrivateKey(file: try (folder / name).read())
      guard let signer = key.flatMap({ NoteSigner(name: Checkpoint.origin(forTenant: tenant), key: $0) })
      else {
        throw Failure("\(folder / name) is not an Ed25519 private key; restore it from the backup")
      }
      return signer
    }
    let keys = try names.filter { $0.hasPrefix("master-") && $0.hasSuffix(".key") }.map {
      try Self.read(folder / $0)
    }
    masters = Dictionary(keys.map { (Self.id(of: $0), $0) }) { first, _ in first }
    guard !signers.isEmpty, !masters.isEmpty else {
      throw Failure(
        "\(folder) lacks a signing key or a master key; run \"vitakyc init\" or restore the backup")
    }
    (integrity, lookup) = (try Self.read(folder / "integrity.key"), try Self.read(folder / "lookup.key"))
  }

  /// Makes the keys that an empty folder lacks, and never touches one that is there. The integrity key is
  /// written last, so that a folder without it was never used and can be completed.
  static func createMissing(in folder: Path, tenant: String) throws {
    try folder.createFolder()
    let names = try folder.children()
    guard !names.contains("integrity.key") else { return }
    if !names.contains(where: { $0.hasPrefix("signing-") }) { try addSigningKey(to: folder, tenant: tenant) }
    if !names.contains(where: { $0.hasPrefix("master-") }) { try addMasterKey(to: folder) }
    for name in ["lookup.key", "integrity.key"] where !names.contains(name) {
      try write(SecretKey(), to: folder / name)
    }
  }

  /// Gives the new key's id.
  @discardableResult
  package static func addSigningKey(to folder: Path, tenant: String) throws -> String {
    let key = PrivateKey.ed25519()
    let id = NoteSigner(name: Checkpoint.origin(forTenant: tenant), key: key)!.verifier.id.hex
    try (folder / "signing-\(id).pem").create(key.pem)
    return id
  }

  /// Gives the new key's id.
  @discardableResult
  package static func addMasterKey(to folder: Path) throws -> String {
    let key = SecretKey()
    try write(key, to: folder / "master-\(id(of: key)).key")
    return id(of: key)
  }

  func signer(of checkpoint: Checkpoint) -> NoteSigner? {
    signers.first { checkpoint.isSigned(by: $0.verifier) }
  }

  func master(_ id: String) throws -> SecretKey {
    guard let key = masters[id] else {
      throw Unavailable("a master key that the database names is not in this appliance's keys folder")
    }
    return key
  }

  private static func id(of key: SecretKey) -> String { key.mac(Framed("key id")).bytes.prefix(4).hex }

  private static func write(_ key: SecretKey, to file: Path) throws {
    try file.create("\(key.bytes.hex)\n".bytes)
  }

  private static func read(_ file: Path) throws -> SecretKey {
    guard let key = Bytes(hex: try file.readText().trimmed).flatMap(SecretKey.init) else {
      throw Failure("\(file) is not 64 hexadecimal digits; restore it from the backup")
    }
    return key
  }
}
