import Basics
import COpenSSL

/// A certificate with its key.
package struct Identity: Sendable {
  package let certificate: Certificate
  package let key: PrivateKey
  /// The issuing authorities that are sent along with the certificate.
  package let intermediates: [Certificate]

  /// Nil unless one of the certificates, in whatever order they come, is the key's.
  package init?(chain: [Certificate], key: PrivateKey) {
    guard let certificate = chain.first(where: { $0.matches(key) }) else { return nil }
    (self.certificate, self.key) = (certificate, key)
    intermediates = chain.filter { $0 !== certificate }
  }

  /// A new self-signed authority, for a sandbox or a test bench.
  package static func newAuthority(named name: String, lifetime: Duration) -> Identity {
    make(
      name: name, lifetime: lifetime, issuer: nil,
      extensions: [
        (NID_basic_constraints, "critical,CA:TRUE"), (NID_key_usage, "critical,keyCertSign,cRLSign"),
      ])
  }

  /// A new key and certificate, good for both ends of a TLS connection. The first host is the common name.
  package func issue(hosts: [String], addresses: [String] = [], lifetime: Duration) -> Identity {
    let names = hosts.map { "DNS:\($0)" } + addresses.map { "IP:\($0)" }
    return Self.make(
      name: hosts[0], lifetime: lifetime, issuer: self,
      extensions: [
        (NID_basic_constraints, "critical,CA:FALSE"), (NID_key_usage, "critical,digitalSignature"),
        (NID_ext_key_usage, "serverAuth,clientAuth"), (NID_subject_alt_name, names.joined(separator: ",")),
        (NID_authority_key_identifier, "keyid"),
      ])
  }

  private static func make(name: String, lifetime: Duration, issuer: Identity?, extensions: [(Int32, String)])
    -> Identity
  {
    let key = PrivateKey.p256()
    let certificate = Certificate(taking: X509_new())!
    let (handle, issuerHandle) = (certificate.handle, (issuer?.certificate ?? certificate).handle)
    let serial = BN_bin2bn(randomBytes(16), 16, nil)
    defer { BN_free(serial) }
    X509_set_version(handle, Int(X509_VERSION_3))
    BN_to_ASN1_INTEGER(serial, X509_get_serialNumber(handle))
    // An hour back, for a peer whose clock is behind.
    X509_gmtime_adj(X509_getm_notBefore(handle), -3600)
    X509_gmtime_adj(X509_getm_notAfter(handle), lifetime.seconds)
    check(X509_NAME_add_entry_by_txt(X509_get_subject_name(handle), "CN", MBSTRING_UTF8, name, -1, -1, 0))
    check(X509_set_issuer_name(handle, X509_get_subject_name(issuerHandle)))
    check(X509_set_pubkey(handle, key.handle))
    var context = X509V3_CTX()
    X509V3_set_ctx(&context, issuerHandle, handle, nil, nil, 0)
    for (id, value) in [(NID_subject_key_identifier, "hash")] + extensions {
      let item = X509V3_EXT_conf_nid(nil, &context, id, value)
      check(item == nil ? 0 : X509_add_ext(handle, item, -1))
      X509_EXTENSION_free(item)
    }
    check(X509_sign(handle, (issuer?.key ?? key).handle, EVP_sha256()))
    return Identity(chain: [certificate], key: key)!
  }
}
