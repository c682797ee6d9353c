import COpenSSL

/// The authorities whose certificates are admitted, less those that they have revoked. OpenSSL lets threads
/// share a store that none of them changes.
package final class Trust: @unchecked Sendable {
  package let authorities: [Certificate]
  package let revocations: [RevocationList]
  package let handle = X509_STORE_new()

  /// Behind an air gap a revocation list goes out of date. Its revocations still apply, and other
  /// certificates are still admitted unless `refusesStaleLists` is set.
  package init(
    authorities: [Certificate], revocations: [RevocationList] = [], refusesStaleLists: Bool = false
  ) {
    self.authorities = authorities
    self.revocations = revocations
    for authority in authorities { X509_STORE_add_cert(handle, authority.handle) }
    for list in revocations { X509_STORE_add_crl(handle, list.handle) }
    guard !revocations.isEmpty else { return }
    X509_STORE_set_flags(handle, UInt(X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL))
    // An offline root may publish no list at all.
    if refusesStaleLists {
      X509_STORE_set_verify_cb(handle) { Trust.verdict($0, $1, tolerating: [X509_V_ERR_UNABLE_TO_GET_CRL]) }
    } else {
      X509_STORE_set_verify_cb(handle) {
        Trust.verdict(
          $0, $1,
          tolerating: [
            X509_V_ERR_UNABLE_TO_GET_CRL, X509_V_ERR_CRL_HAS_EXPIRED, X509_V_ERR_CRL_NOT_YET_VALID,
          ])
      }
    }
  }

  deinit { X509_STORE_free(handle) }

  /// Why the certificate is not admitted now; nil if it is.
  package func objection(to certificate: Certificate, through intermediates: [Certificate]) -> String? {
    let check = X509_STORE_CTX_new()
    defer {
      X509_STORE_CTX_free(check)
      ERR_clear_error()
    }
    return Certificate.withList(intermediates) { list in
      guard X509_STORE_CTX_init(check, handle, certificate.handle, list) == 1 else {
        return takeOpenSSLError()
      }
      guard X509_verify_cert(check) != 1 else { return nil }
      return String(cString: X509_verify_cert_error_string(Int(X509_STORE_CTX_get_error(check))))
    }
  }

  private static func verdict(_ isValid: Int32, _ check: OpaquePointer?, tolerating faults: [Int32]) -> Int32
  {
    guard isValid == 0, faults.contains(X509_STORE_CTX_get_error(check)) else { return isValid }
    X509_STORE_CTX_set_error(check, X509_V_OK)
    return 1
  }
}

extension Certificate {
  /// The certificates of an OpenSSL stack. The caller still owns the stack.
  package static func all(sharing list: OpaquePointer?) -> [Certificate] {
    (0..<max(0, certificates_count(list))).compactMap { position in
      let handle = certificate_at(list, position)
      X509_up_ref(handle)
      return Certificate(taking: handle)
    }
  }

  static func withList<Value>(_ certificates: [Certificate], _ use: (OpaquePointer?) -> Value) -> Value {
    let list = certificates_new()
    defer { certificates_free(list) }
    for certificate in certificates { certificates_push(list, certificate.handle) }
    return withExtendedLifetime(certificates) { use(list) }
  }

  package func isSame(as other: Certificate) -> Bool { X509_cmp(handle, other.handle) == 0 }
}
