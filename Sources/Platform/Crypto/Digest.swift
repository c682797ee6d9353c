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

  package init?(bytes: Bytes) { self.init(bytes: bytes[...]) }

  package init?(bytes: ArraySlice<UInt8>) {
    guard bytes.count == Self.size else { return nil }
    withUnsafeMutableBytes(of: &words) { words in bytes.withUnsafeBytes { words.copyMemory(from: $0) } }
  }

  package init?(hex: String) { self.init(bytes: Bytes(hex: hex) ?? []) }
  package init?(base64: some StringProtocol) { self.init(bytes: Base64.standard.decode(base64.utf8) ?? []) }

  /// Digests laid end to end. What is left over is dropped.
  package static func list(_ bytes: Bytes) -> [Digest] {
    stride(from: 0, to: bytes.count, by: size).compactMap { Digest(bytes: bytes[$0...].prefix(size)) }
  }

  package var bytes: Bytes { withUnsafeBytes(of: words) { Bytes($0) } }
  package var hex: String { withUnsafeBytes(of: words) { $0.hex } }
  package var base64: String { Base64.standard.encode(bytes) }
  package var description: String { hex }

  /// In constant time, since one side is often a MAC that the other is trying to guess.
  package static func == (left: Digest, right: Digest) -> Bool {
    var left = left.words
    var right = right.words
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
    var hash = SHA256()
    if let prefix { withUnsafeBytes(of: prefix) { hash.add(raw: $0) } }
    hash.add(raw: message)
    return hash.digest
  }
}
