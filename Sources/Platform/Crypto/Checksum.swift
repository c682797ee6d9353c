import Basics
import COpenSSL

/// A running hash of an upload, in the sender's choice of algorithm, to detect damage in transit.
package final class Checksum {
  package enum Algorithm: String, CaseIterable, Sendable {
    /// The default of tus clients.
    case sha1
    case sha256
  }

  private let context = EVP_MD_CTX_new()

  package init(_ algorithm: Algorithm) {
    check(EVP_DigestInit_ex2(context, algorithm == .sha1 ? EVP_sha1() : EVP_sha256(), nil))
  }

  deinit { EVP_MD_CTX_free(context) }

  package func add(_ bytes: ArraySlice<UInt8>) {
    check(bytes.withUnsafeBytes { EVP_DigestUpdate(context, $0.baseAddress, $0.count) })
  }

  /// Ends the hash; call it once.
  package func finish() -> Bytes {
    var output = Bytes(repeating: 0, count: Int(EVP_MAX_MD_SIZE))
    var count: UInt32 = 0
    check(EVP_DigestFinal_ex(context, &output, &count))
    return Bytes(output[..<Int(count)])
  }
}
