import Basics
import Crypto
import Files

/// A file of certificates, keys or lists, with refusals that name it and say what it holds instead.
struct PKISource {
  let path: Path
  let content: PKIFile
  private let passphraseFile: Path?
  private let setting: String

  /// `setting` is the option or key that names the passphrase file, for use in errors.
  init(_ path: Path, passphraseFile: Path? = nil, setting: String = "--passphrase-file") throws {
    self.path = path
    self.passphraseFile = passphraseFile
    self.setting = setting
    let bytes = try path.read(limit: 64 << 20)
    let passphrase = try passphraseFile?.readPassphrase()
    do { content = try PKIFile(bytes, passphrase: passphrase) } catch {
      throw Failure.finding("\(path) cannot be read: \(error)")
    }
  }

  func certificates() throws -> [Certificate] { try required(content.certificates, "certificate") }
  func keys() throws -> [PrivateKey] { try required(content.keys, "private key") }

  /// Refuses a list from another CA, or a delta in place of the full list. Either would silently revoke too
  /// little.
  func revocationLists(by authorities: [Certificate], from bundle: Path) throws -> [RevocationList] {
    let lists = try required(content.revocationLists, "revocation list")
    if let foreign = lists.first(where: { !authorities.contains(where: $0.isSigned) }) {
      throw Failure.finding("\(path) holds a list from \"\(foreign.issuer)\" that no CA in \(bundle) signed")
    }
    guard !lists.contains(where: \.isDelta) else {
      throw Failure.finding("\(path) holds a delta list; ask for the full one, which has no + in its name")
    }
    return lists
  }

  /// The certificate in this file that one of the keys in `keyFile` belongs to.
  func identity(keyIn keyFile: PKISource, adding issuers: [Certificate] = []) throws -> TLSIdentity {
    let chain = try certificates()
    let keys = try keyFile.keys()
    guard let key = keys.first(where: { key in chain.contains { $0.matches(key) } }) else {
      throw Failure.finding("\(keyFile.path) is not the key of the certificate in \(path)")
    }
    let own = TLSIdentity(chain: chain, key: key)!.certificate
    return TLSIdentity(chain: own.chain(among: chain + issuers), key: key)!
  }

  /// The certificates that issued none of the others.
  var leaves: [Certificate] {
    let all = content.certificates
    let leaves = all.filter { one in !all.contains { $0 !== one && $0.isIssued(by: one) } }
    return leaves.contains { !$0.isAuthority } ? leaves.filter { !$0.isAuthority } : leaves
  }

  /// The public keys of the file's leaf certificates; failing those, of its requests and private keys.
  func publicKeys() throws -> [PublicKey] {
    let bare = content.requests.compactMap(\.publicKey) + content.keys.map(\.publicKey) + content.publicKeys
    var seen = Set<String>()
    return try required(leaves.isEmpty ? bare : leaves.compactMap(\.publicKey), "certificate, request or key")
      .filter { seen.insert($0.pin).inserted }
  }

  private func required<Item>(_ items: [Item], _ kind: String) throws -> [Item] {
    guard items.isEmpty else { return items }
    guard !content.isLocked else {
      throw Failure.finding(
        passphraseFile.map { "the passphrase in \($0) does not open \(path); spaces in it count" }
          ?? "\(path) is under a passphrase; put that in a file, and name the file with \(setting)")
    }
    let counts = [
      ("certificate", content.certificates.count), ("private key", content.keys.count),
      ("signing request", content.requests.count), ("revocation list", content.revocationLists.count),
      ("public key", content.publicKeys.count),
    ]
    let instead = counts.first { $0.1 > 0 }.map { ", but a \($0.0)" }
    throw Failure.finding("\(path) holds no \(kind)\(instead ?? " in PEM, DER, PKCS #7 or PKCS #12 form")")
  }
}

extension Path {
  /// The passphrase is the file's first line, spaces included.
  func readPassphrase() throws -> String {
    let passphrase = String(try readText().prefix { $0 != "\n" })
    guard !passphrase.utf8.contains(0) else { throw Failure.finding("\(self) is not a text file") }
    return passphrase
  }
}
