import Basics
import COpenSSL

/// A hash algorithm named by outside data, such as a certificate. Our own hashes are always SHA-256: see
/// `Digest`.
package enum HashAlgorithm: String, CaseIterable, Sendable {
  case sha1, sha224, sha256, sha384, sha512

  /// From the content of an ASN.1 object identifier.
  package init?(identifier: some Collection<UInt8>) {
    switch identifier.hex {
    case "2b0e03021a": self = .sha1
    case "608648016503040204": self = .sha224
    case "608648016503040201": self = .sha256
    case "608648016503040202": self = .sha384
    case "608648016503040203": self = .sha512
    default: return nil
    }
  }

  var method: OpaquePointer? { EVP_get_digestbyname(rawValue) }
  package var size: Int { Int(EVP_MD_get_size(method)) }

  package func hash(_ message: Bytes) -> Bytes {
    var output = Bytes(repeating: 0, count: size)
    check(EVP_Digest(message, message.count, &output, nil, method, nil))
    return output
  }
}
