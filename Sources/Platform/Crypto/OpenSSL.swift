// Cryptography, all of it done by OpenSSL. `SecretKey` encrypts and makes MACs, `Digest` hashes, and
// `PrivateKey` and `PublicKey` sign and verify. `Certificate`, `Trust` and `PKIFile` handle X.509. This file
// holds the helpers that they share.
import Basics
import COpenSSL

/// For calls that fail only when memory or the library itself does: carrying on would be worse than stopping.
func check(_ result: Int32, line: UInt = #line) {
  precondition(result > 0, "OpenSSL failed: \(takeOpenSSLError())", line: line)
}

/// The cause of this thread's last failure. Emptying the queue keeps it from being blamed on a later call.
package func takeOpenSSLError() -> String {
  defer { ERR_clear_error() }
  return ERR_reason_error_string(ERR_peek_error()).map { String(cString: $0) } ?? "no reason given"
}

package func randomBytes(_ count: Int) -> Bytes {
  Bytes(unsafeUninitializedCapacity: count) { buffer, filled in
    check(RAND_bytes(buffer.baseAddress, Int32(count)))
    filled = count
  }
}

/// Calls `read` with an OpenSSL stream (a BIO) over these bytes.
func reading<Value>(_ bytes: Bytes, _ read: (OpaquePointer?) throws -> Value) rethrows -> Value {
  let source = BIO_new(BIO_s_mem())
  defer {
    BIO_free(source)
    ERR_clear_error()
  }
  BIO_write(source, bytes, Int32(bytes.count))
  return try read(source)
}

/// Collects what OpenSSL writes.
func written(by write: (OpaquePointer?) -> Int32) -> Bytes {
  let sink = BIO_new(BIO_s_mem())
  defer { BIO_free(sink) }
  check(write(sink))
  var output = Bytes(repeating: 0, count: BIO_ctrl_pending(sink))
  BIO_read(sink, &output, Int32(output.count))
  return output
}

extension Timestamp {
  init?(asn1 time: UnsafePointer<ASN1_TIME>?) {
    var fields = tm()
    guard time != nil, ASN1_TIME_to_tm(time, &fields) == 1 else { return nil }
    self.init(seconds: timegm(&fields))
  }
}
