#if os(Linux)
  import CVitaKYC
  import Foundation

  /// XChaCha20-Poly1305 and keyed BLAKE2b, from libsodium.
  enum Cipher {
    private static let isReady = sodium_init() >= 0
    private static let nonceSize = crypto_aead_xchacha20poly1305_ietf_npubbytes()
    private static let tagSize = crypto_aead_xchacha20poly1305_ietf_abytes()

    /// Linux has no Keychain, so it is a file. A draft's key also needs the session's id and its `sub`.
    static func secret(for folder: URL) throws -> Data {
      guard isReady else { throw KycError(.unavailable, "libsodium could not start.") }
      let file = folder.appendingPathComponent("keys/secret")
      if let known = try file.contents(), known.count == 32 { return known }
      let secret = Data(random(32))
      try file.replace(with: secret)
      return secret
    }

    static func derive(from secret: Data, for purpose: String) -> Data {
      var derived = [UInt8](repeating: 0, count: 32)
      crypto_generichash(
        &derived, 32, Array(purpose.utf8), UInt64(purpose.utf8.count), Array(secret), secret.count)
      return Data(derived)
    }

    static func seal(_ bytes: Data, named name: String, key: Data) throws -> Data {
      let nonce = random(nonceSize)
      var sealed = [UInt8](repeating: 0, count: bytes.count + tagSize)
      crypto_aead_xchacha20poly1305_ietf_encrypt(
        &sealed, nil, Array(bytes), UInt64(bytes.count), Array(name.utf8), UInt64(name.utf8.count), nil,
        nonce,
        Array(key))
      return Data(nonce + sealed)
    }

    static func open(_ bytes: Data, named name: String, key: Data) -> Data? {
      guard bytes.count >= nonceSize + tagSize else { return nil }
      let sealed = Array(bytes.dropFirst(nonceSize))
      var plain = [UInt8](repeating: 0, count: sealed.count - tagSize)
      let status = crypto_aead_xchacha20poly1305_ietf_decrypt(
        &plain, nil, nil, sealed, UInt64(sealed.count), Array(name.utf8), UInt64(name.utf8.count),
        Array(bytes.prefix(nonceSize)), Array(key))
      return status == 0 ? Data(plain) : nil
    }

    private static func random(_ count: Int) -> [UInt8] {
      var bytes = [UInt8](repeating: 0, count: count)
      randombytes_buf(&bytes, count)
      return bytes
    }
  }
#endif
