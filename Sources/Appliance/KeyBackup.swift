import Basics
import Crypto
import Files
import JSON

/// The keys folder as a tar archive, encrypted to a certificate whose key the bank keeps offline. Both formats are
/// standard, so that in ten years `openssl` and `tar` are enough to get the keys back.
struct KeyBackup: Sendable {
  private let certificateFile: Path
  let folder: Path

  /// Nil without the section.
  init?(_ section: Section) {
    guard !section.form.value.isNull else { return nil }
    let (certificate, folder) = (
      section.form.required("certificate", section.path), section.form.required("dir", section.path)
    )
    guard let certificate, let folder else { return nil }
    (certificateFile, self.folder) = (certificate, folder)
  }

  func recipient() throws -> Certificate {
    guard let certificates = Certificate.all(in: try certificateFile.read()), certificates.count == 1 else {
      throw Failure("\(certificateFile) must hold exactly one certificate, that of the offline key")
    }
    guard case .rsa(let bits) = certificates[0].publicKey?.kind, bits >= 2048 else {
      throw Failure("\(certificateFile) must be for an RSA key of 2048 bits or more")
    }
    return certificates[0]
  }

  /// Named after the keys that it holds and the certificate that opens it, so it is plain whether one is current.
  func file(for keys: Path) throws -> Path {
    let contents = try Self.names(in: keys).reduce(Framed("key backup").adding(recipient().pem)) {
      $0.adding($1)
    }
    return folder / "vitakyc-keys-\(Digest.sha256(contents.bytes).bytes.prefix(6).hex).tar.p7m"
  }

  /// Writes the backup unless it is there. An earlier one is never replaced.
  func write(of keys: Path) throws -> Path {
    let file = try file(for: keys)
    guard !file.exists else { return file }
    let archive = TarArchive.bytes(of: try Self.names(in: keys).map { ($0, try (keys / $0).read()) })
    try folder.createFolder()
    try file.create(recipient().envelope(archive))
    return file
  }

  private static func names(in keys: Path) throws -> [String] {
    try keys.children().filter { ($0.hasSuffix(".key") || $0.hasSuffix(".pem")) && $0.utf8.count < 100 }
  }
}

extension Configuration {
  /// Nil if none is configured.
  func backUpKeys() throws -> Path? {
    try blaming("key_backup") { try keyBackup?.write(of: store.keysFolder) }
  }

  /// What to tell the operator about it.
  func custodyAdvice(after backup: Path?) -> String {
    backup.map { "Take \($0) off this machine: without these keys, nothing stored can be read." }
      ?? "key_backup is not configured, so copy \(store.keysFolder) to a safe place now: without these keys, "
      + "nothing stored can be read."
  }
}
