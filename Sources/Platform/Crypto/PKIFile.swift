import Basics
import COpenSSL

/// The certificates, keys, requests and revocation lists in a file. Its format is told from its content,
/// never from its name.
package struct PKIFile {
  package private(set) var certificates: [Certificate] = []
  package private(set) var keys: [PrivateKey] = []
  package private(set) var revocationLists: [RevocationList] = []
  package private(set) var requests: [SigningRequest] = []
  package private(set) var publicKeys: [PublicKey] = []
  /// True if a part was left out because the passphrase is missing or wrong.
  package private(set) var isLocked = false

  /// Throws if a part is damaged: a bundle that lost a CA in silence would fail much later.
  package init(_ file: Bytes, passphrase: String? = nil) throws {
    for item in try Armor.items(in: file) {
      switch item {
      case .der(let der): try add(der, passphrase: passphrase ?? "")
      case .encryptedPEM(let pem):
        try add(opened: PassphraseProtected.key(pem: pem, passphrase: passphrase ?? ""))
      }
    }
  }

  private mutating func add(_ der: Bytes, passphrase: String) throws {
    if let certificate = reading(der, { Certificate(taking: d2i_X509_bio($0, nil)) }) {
      if !certificates.contains(where: certificate.isSame) { certificates.append(certificate) }
    } else if let list = reading(der, { RevocationList(taking: d2i_X509_CRL_bio($0, nil)) }) {
      revocationLists.append(list)
    } else if let request = reading(der, { SigningRequest(taking: d2i_X509_REQ_bio($0, nil)) }) {
      requests.append(request)
    } else if let bundle = reading(der, { d2i_CMS_bio($0, nil) }) {
      defer { CMS_ContentInfo_free(bundle) }
      for member in Self.members(of: bundle) { try add(member, passphrase: "") }
    } else if let archive = reading(der, { d2i_PKCS12_bio($0, nil) }) {
      PKCS12_free(archive)
      try add(opened: PassphraseProtected.archive(der, passphrase: passphrase))
    } else if let key = reading(der, { PublicKey(taking: d2i_PUBKEY_bio($0, nil)) }) {
      publicKeys.append(key)
    } else if let envelope = reading(der, { d2i_PKCS8_bio($0, nil) }) {
      X509_SIG_free(envelope)
      try add(opened: PassphraseProtected.key(der: der, passphrase: passphrase))
    } else if let key = reading(der, { PrivateKey(taking: d2i_PrivateKey_bio($0, nil)) }) {
      keys.append(key)
    } else {
      throw Failure.finding("a part of it is damaged, or is no certificate, key, request or revocation list")
    }
  }

  private mutating func add(opened parts: [Bytes]?) throws {
    if parts == nil { isLocked = true }
    for part in parts ?? [] { try add(part, passphrase: "") }
  }

  private static func members(of bundle: OpaquePointer) -> [Bytes] {
    let certificates = CMS_get1_certs(bundle)
    let lists = CMS_get1_crls(bundle)
    defer {
      certificates_free_all(certificates)
      revocation_lists_free_all(lists)
      ERR_clear_error()
    }
    return Certificate.all(sharing: certificates).map(\.der)
      + (0..<max(0, revocation_lists_count(lists))).map { position in
        written { i2d_X509_CRL_bio($0, revocation_list_at(lists, position)) }
      }
  }
}

/// Opens what is under a passphrase, and gives it as plain DER; nil if the passphrase does not open it.
private enum PassphraseProtected {
  /// Windows still exports with RC2, which OpenSSL keeps in its legacy provider. That is loaded in a context
  /// of its own, which nothing but these reads ever uses. Where it is not installed, the rest still opens.
  nonisolated(unsafe) private static let legacyContext = {
    let context = OSSL_LIB_CTX_new()
    for name in ["default", "legacy"] { OSSL_PROVIDER_load(context, name) }
    return context
  }()

  static func archive(_ der: Bytes, passphrase: String) -> [Bytes]? {
    open(der) { source in
      let archive = d2i_PKCS12_bio(source, nil)
      var key: OpaquePointer?
      var leaf: OpaquePointer?
      var others: OpaquePointer?
      defer {
        PKCS12_free(archive)
        certificates_free_all(others)
      }
      guard PKCS12_parse(archive, passphrase, &key, &leaf, &others) == 1 else { return nil }
      let certificates = [Certificate(taking: leaf)].compactMap { $0 } + Certificate.all(sharing: others)
      return certificates.map(\.der) + (plain(key) ?? [])
    }
  }

  // Given no passphrase at all, these two calls would ask the terminal for one.
  static func key(der: Bytes, passphrase: String) -> [Bytes]? {
    var text = passphrase.bytes + [0]
    return open(der) { plain(d2i_PKCS8PrivateKey_bio($0, nil, nil, &text)) }
  }

  static func key(pem: Bytes, passphrase: String) -> [Bytes]? {
    var text = passphrase.bytes + [0]
    return open(pem) { plain(PEM_read_bio_PrivateKey($0, nil, nil, &text)) }
  }

  private static func plain(_ handle: OpaquePointer?) -> [Bytes]? {
    PrivateKey(taking: handle).map { key in [written { i2d_PrivateKey_bio($0, key.handle) }] }
  }

  /// The default context is set for this thread alone.
  private static func open(_ bytes: Bytes, _ read: (OpaquePointer?) -> [Bytes]?) -> [Bytes]? {
    let usual = OSSL_LIB_CTX_set0_default(legacyContext)
    defer { OSSL_LIB_CTX_set0_default(usual) }
    return reading(bytes, read)
  }
}
