import Basics
import COpenSSL

/// A hash over bytes that come in pieces. It is a plain value, so a copy can be kept and taken up later.
///
/// It calls OpenSSL's older functions: the newer ones allocate at each use, which doubles the cost of a tree's node.
package struct SHA256: Sendable {
  private var state = SHA256_CTX()

  package init() { check(SHA256_Init(&state)) }

  package mutating func add(_ bytes: ArraySlice<UInt8>) { bytes.withUnsafeBytes { add(raw: $0) } }

  mutating func add(raw bytes: UnsafeRawBufferPointer) {
    check(SHA256_Update(&state, bytes.baseAddress, bytes.count))
  }

  /// The digest of all that was added so far.
  package var digest: Digest {
    var state = state
    return Digest { SHA256_Final($0, &state) }
  }
}
