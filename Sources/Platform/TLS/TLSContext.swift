import Basics
import COpenSSL
import Crypto

/// Our certificate and the CAs that we trust. It is immutable. A reload makes a new one with new session
/// ticket keys, so a caller who was revoked meanwhile cannot resume a session.
package final class TLSContext: @unchecked Sendable {
  package let identity: TLSIdentity?
  package let trust: Trust
  let handle: OpaquePointer

  /// A server that demands a certificate of every caller.
  package static func server(identity: TLSIdentity, trusting trust: Trust, allowsTLS12: Bool) throws
    -> TLSContext
  {
    let context = try TLSContext(TLS_server_method(), identity, trust, allowsTLS12: allowsTLS12)
    let handle = context.handle
    for authority in trust.authorities { SSL_CTX_add_client_CA(handle, authority.handle) }
    SSL_CTX_set_verify(handle, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nil)
    SSL_CTX_set_options(handle, TLS_SERVER_OPTIONS)
    // nginx resumes sessions by default, and OpenSSL fails such a handshake unless the context has a name.
    SSL_CTX_set_session_id_context(handle, "vitakyc", 7)
    SSL_CTX_ctrl(handle, SSL_CTRL_SET_SESS_CACHE_MODE, Int(SSL_SESS_CACHE_OFF), nil)
    SSL_CTX_set_num_tickets(handle, 1)
    return context
  }

  package static func client(identity: TLSIdentity?, authorities: [Certificate]) throws -> TLSContext {
    let context = try TLSContext(
      TLS_client_method(), identity, Trust(authorities: authorities), allowsTLS12: true)
    SSL_CTX_set_verify(context.handle, SSL_VERIFY_PEER, nil)
    return context
  }

  private init(_ method: OpaquePointer?, _ identity: TLSIdentity?, _ trust: Trust, allowsTLS12: Bool) throws {
    handle = SSL_CTX_new(method)
    self.identity = identity
    self.trust = trust
    SSL_CTX_ctrl(
      handle, SSL_CTRL_SET_MIN_PROTO_VERSION, Int(allowsTLS12 ? TLS1_2_VERSION : TLS1_3_VERSION), nil)
    SSL_CTX_set_cipher_list(handle, "ECDHE+AESGCM:ECDHE+CHACHA20")
    SSL_CTX_ctrl(handle, SSL_CTRL_SET_READ_AHEAD, 1, nil)
    let modes = SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER | SSL_MODE_RELEASE_BUFFERS
    SSL_CTX_ctrl(handle, SSL_CTRL_MODE, Int(modes), nil)
    SSL_CTX_set1_cert_store(handle, trust.handle)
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
