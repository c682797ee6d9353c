import Basics
import COpenSSL

/// A certificate revocation list.
package final class RevocationList: @unchecked Sendable {
  package let handle: OpaquePointer

  init?(taking handle: OpaquePointer?) {
    guard let handle else { return nil }
    self.handle = handle
  }

  deinit { X509_CRL_free(handle) }

  package var pem: Bytes { written { PEM_write_bio_X509_CRL($0, handle) } }
  package var issuer: String { describe(name: X509_CRL_get_issuer(handle)) }
  package var issued: Timestamp { Timestamp(asn1: X509_CRL_get0_lastUpdate(handle)) ?? Timestamp(seconds: 0) }
  package var nextUpdate: Timestamp? { Timestamp(asn1: X509_CRL_get0_nextUpdate(handle)) }
  package var count: Int { max(0, Int(revoked_count(handle))) }

  /// A delta holds only what was revoked since some full list.
  package var isDelta: Bool { X509_CRL_get_ext_by_NID(handle, NID_delta_crl, -1) >= 0 }

  package func isSigned(by authority: Certificate) -> Bool {
    defer { ERR_clear_error() }
    return X509_NAME_cmp(X509_CRL_get_issuer(handle), X509_get_subject_name(authority.handle)) == 0
      && X509_CRL_verify(handle, X509_get0_pubkey(authority.handle)) == 1
  }
}

extension TLSIdentity {
  /// A new list from this authority, with all that `earlier` revoked.
  package func revoking(_ certificates: [Certificate], after earlier: RevocationList?, lifetime: Duration)
    -> RevocationList
  {
    let list = RevocationList(taking: X509_CRL_new())!
    let now = X509_gmtime_adj(nil, 0)
    let next = X509_gmtime_adj(nil, lifetime.seconds)
    defer { for time in [now, next] { ASN1_TIME_free(time) } }
    check(X509_CRL_set_version(list.handle, Int(X509_CRL_VERSION_2)))
    check(X509_CRL_set_issuer_name(list.handle, X509_get_subject_name(certificate.handle)))
    check(X509_CRL_set1_lastUpdate(list.handle, now))
    check(X509_CRL_set1_nextUpdate(list.handle, next))
    for position in 0..<Int32(earlier?.count ?? 0) {
      check(X509_CRL_add0_revoked(list.handle, X509_REVOKED_dup(revoked_at(earlier?.handle, position))))
    }
    for revoked in certificates where X509_CRL_get0_by_cert(list.handle, nil, revoked.handle) == 0 {
      let entry = X509_REVOKED_new()
      check(X509_REVOKED_set_serialNumber(entry, X509_get_serialNumber(revoked.handle)))
      check(X509_REVOKED_set_revocationDate(entry, now))
      check(X509_CRL_add0_revoked(list.handle, entry))
    }
    check(X509_CRL_sign(list.handle, key.handle, EVP_sha256()))
    return list
  }
}
