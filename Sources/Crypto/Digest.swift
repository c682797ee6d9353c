import Basics
import COpenSSL

/// A SHA-256 or HMAC-SHA256 result, held inline because the tree makes millions.
package struct Digest: Sendable, Hashable, CustomStringConvertible {
  /// Not a SIMD4: Swift 6.3 under-allocates an async frame that holds a 32-byte vector, and corrupts memory.
  private var words: (UInt64, UInt64, UInt64, UInt64) = (0, 0, 0, 0)

  package static let size = 32

  init(filling fill: (UnsafeMutablePointer<UInt8>) -> Int32) {
    check(withUnsafeMutableBytes(of: &words) { fill($0.baseAddress!.assumingMemoryBound(to: UInt8.self)) })
  }

  package init?(bytes: some Collection<UInt8>) {
    guard bytes.count == Self.size else { return nil }
    withUnsafeMutableBytes(of: &words) { $0.copyBytes(from: bytes) }
  }

  package init?(hex: String) { self.init(bytes: Bytes(hex: hex) ?? []) }
  package init?(base64: some StringProtocol) { self.init(bytes: Base64.standard.decode(base64.utf8) ?? []) }

  /// Digests laid end to end. What is left over is dropped.
  package static func list(_ bytes: Bytes) -> [Digest] {
    stride(from: 0, to: bytes.count, by: size).compactMap { Digest(bytes: bytes[$0...].prefix(size)) }
  }

  package var bytes: Bytes { withUnsafeBytes(of: words) { Bytes($0) } }
  package var hex: String { bytes.hex }
  package var base64: String { Base64.standard.encode(bytes) }
  package var description: String { hex }

  /// In constant time, since one side is often a MAC that the other is trying to guess.
  package static func == (left: Digest, right: Digest) -> Bool {
    var (left, right) = (left.words, right.words)
    return CRYPTO_memcmp(&left, &right, size) == 0
  }

  package func hash(into hasher: inout Hasher) { hasher.combine(words.0) }

  package static func sha256(_ message: Bytes) -> Digest { sha256(prefix: nil, message[...]) }

  package static func sha256(prefix: UInt8?, _ message: ArraySlice<UInt8>) -> Digest {
    message.withUnsafeBytes { sha256(prefix: prefix, raw: $0) }
  }

  package static func sha256(prefix: UInt8, _ left: Digest, _ right: Digest) -> Digest {
    withUnsafeBytes(of: (left.words, right.words)) { sha256(prefix: prefix, raw: $0) }
  }

  private static func sha256(prefix: UInt8?, raw message: UnsafeRawBufferPointer) -> Digest {
    let context = thread_sha256()
    check(EVP_DigestInit_ex2(context, nil, nil))
    if var prefix { check(EVP_DigestUpdate(context, &prefix, 1)) }
    check(EVP_DigestUpdate(context, message.baseAddress, message.count))
    return Digest { EVP_DigestFinal_ex(context, $0, nil) }
  }
}

/// A hash over bytes that come in pieces.
package final class RunningHash {
  package enum Algorithm: String, CaseIterable, Sendable {
    /// For transport checksums only: it is the default of tus clients.
    case sha1
    case sha256
  }

  private let context = EVP_MD_CTX_new()

  package init(_ algorithm: Algorithm = .sha256) {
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
