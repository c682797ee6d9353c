import Basics
import Crypto
import Files
import JSON
import TLS

struct TLSFiles: Sendable {
  let certificate: Path
  let key: Path
  let clientCA: Path
  let crl: Path?
  let allowsTLS12: Bool
  let refusesStaleCRL: Bool

  init?(_ section: Section) {
    let paths = ["certificate", "key", "client_ca"].compactMap { section.form.required($0, section.path) }
    (crl, allowsTLS12) = (section.form.optional("crl", section.path), section.flag("allow_tls12") ?? false)
    refusesStaleCRL = section.flag("refuse_stale_crl") ?? false
    guard paths.count == 3 else { return nil }
    (certificate, key, clientCA) = (paths[0], paths[1], paths[2])
  }
}

extension Configuration {
  func tlsIdentity() throws -> Identity {
    let chain = try blaming("tls.certificate") { try Self.certificates(in: tls.certificate) }
    return try blaming("tls.key") {
      guard let key = PrivateKey(file: try tls.key.read()) else {
        throw Failure("\(tls.key) holds no private key, or one under a passphrase")
      }
      guard let identity = Identity(chain: chain, key: key) else {
        throw Failure("\(tls.key) is not the key of the certificate in \(tls.certificate)")
      }
      return identity
    }
  }

  func clientAuthorities() throws -> [Certificate] {
    try blaming("tls.client_ca") {
      let authorities = try Self.certificates(in: tls.clientCA)
      guard authorities.contains(where: \.isSelfSigned) else {
        throw Failure("\(tls.clientCA) holds no root; add the root CA's certificate to the issuing CA's")
      }
      return authorities
    }
  }

  func revocationLists(by authorities: [Certificate]) throws -> [RevocationList] {
    try blaming("tls.crl") { try tls.crl.map { try Self.revocations(in: $0, by: authorities) } ?? [] }
  }

  func tlsContext() throws -> TLSContext {
    let (identity, authorities) = (try tlsIdentity(), try clientAuthorities())
    let trust = Trust(
      authorities: authorities, revocations: try revocationLists(by: authorities),
      refusesStaleLists: tls.refusesStaleCRL)
    return try blaming("tls.certificate") {
      try TLSContext.server(identity: identity, trusting: trust, allowsTLS12: tls.allowsTLS12)
    }
  }

  private static func certificates(in file: Path) throws -> [Certificate] {
    guard let certificates = Certificate.all(in: try file.read()) else {
      throw Failure("\(file) holds no certificate, or a damaged one")
    }
    return certificates
  }

  /// A list from another CA would revoke nothing, without a word.
  private static func revocations(in file: Path, by authorities: [Certificate]) throws -> [RevocationList] {
    guard let lists = RevocationList.all(in: try file.read(limit: 64 << 20)) else {
      throw Failure("\(file) holds no revocation list, or a damaged one")
    }
    guard lists.allSatisfy({ authorities.contains(where: $0.isSigned) }) else {
      throw Failure("\(file) holds a list that no CA in tls.client_ca signed")
    }
    return lists
  }
}
