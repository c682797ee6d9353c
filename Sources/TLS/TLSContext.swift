import Basics
import COpenSSL
import Crypto

/// Who we are and whom we trust. It is never changed: a reload makes another, whose session tickets are its
/// own, so a caller who was revoked meanwhile cannot resume.
package final class TLSContext: @unchecked Sendable {
  let handle: OpaquePointer

  /// A server that admits only certificates that chain to `authorities` and that no list revokes.
  package static func server(
    identity: Identity, authorities: [Certificate], revocations: [RevocationList], allowsTLS12: Bool
  ) throws -> TLSContext {
    let context = try TLSContext(TLS_server_method(), identity, authorities, allowsTLS12: allowsTLS12)
    let (handle, store) = (context.handle, SSL_CTX_get_cert_store(context.handle))
    for list in revocations { X509_STORE_add_crl(store, list.handle) }
    for authority in authorities { SSL_CTX_add_client_CA(handle, authority.handle) }
    if !revocations.isEmpty {
      X509_STORE_set_flags(store, UInt(X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL))
    }
    SSL_CTX_set_verify(handle, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT) { isValid, check in
      // Behind an air gap a list goes stale, and an offline root may publish none. What a list revokes holds.
      let tolerated = [
        X509_V_ERR_CRL_HAS_EXPIRED, X509_V_ERR_CRL_NOT_YET_VALID, X509_V_ERR_UNABLE_TO_GET_CRL,
      ]
      guard isValid == 0, tolerated.contains(X509_STORE_CTX_get_error(check)) else { return isValid }
      X509_STORE_CTX_set_error(check, X509_V_OK)
      return 1
    }
    SSL_CTX_set_options(handle, TLS_SERVER_OPTIONS)
    // nginx resumes sessions by default, and OpenSSL fails such a handshake unless the context has a name.
    SSL_CTX_set_session_id_context(handle, "vitakyc", 7)
    SSL_CTX_ctrl(handle, SSL_CTRL_SET_SESS_CACHE_MODE, Int(SSL_SESS_CACHE_OFF), nil)
    SSL_CTX_set_num_tickets(handle, 1)
    return context
  }

  package static func client(identity: Identity?, authorities: [Certificate]) throws -> TLSContext {
    let context = try TLSContext(TLS_client_method(), identity, authorities, allowsTLS12: true)
    SSL_CTX_set_verify(context.handle, SSL_VERIFY_PEER, nil)
    return context
  }

  private init(
    _ method: OpaquePointer?, _ identity: Identity?, _ authorities: [Certificate], allowsTLS12: Bool
  )
    throws
  {
    handle = SSL_CTX_new(method)
    SSL_CTX_ctrl(
      handle, SSL_CTRL_SET_MIN_PROTO_VERSION, Int(allowsTLS12 ? TLS1_2_VERSION : TLS1_3_VERSION), nil)
    SSL_CTX_set_cipher_list(handle, "ECDHE+AESGCM:ECDHE+CHACHA20")
    SSL_CTX_ctrl(handle, SSL_CTRL_SET_READ_AHEAD, 1, nil)
    let modes = SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER | SSL_MODE_RELEASE_BUFFERS
    SSL_CTX_ctrl(handle, SSL_CTRL_MODE, Int(modes), nil)
    for authority in authorities { X509_STORE_add_cert(SSL_CTX_get_cert_store(handle), authority.handle) }
    guard let identity else { return }
    guard SSL_CTX_use_certificate(handle, identity.certificate.handle) == 1,
      SSL_CTX_use_PrivateKey(handle, identity.key.handle) == 1,
      identity.intermediates.allSatisfy({
        SSL_CTX_ctrl(handle, SSL_CTRL_CHAIN_CERT, 1, .init($0.handle)) == 1
      })
    else { throw Failure("the certificate cannot be used for TLS: \(takeOpenSSLError())") }
  }

  deinit { SSL_CTX_free(handle) }
}
