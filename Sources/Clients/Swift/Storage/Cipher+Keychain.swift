#if canImport(Security)
  import CryptoKit
  import Foundation
  import Security

  /// AES-256-GCM and HMAC-SHA256, from CryptoKit.
  enum Cipher {
    /// In the Keychain, for this device only. It is readable once the phone has been unlocked, so that an
    /// upload can end in a pocket.
    static func secret(for _: URL) throws -> Data {
      var item: [CFString: Any] = [
        kSecClass: kSecClassGenericPassword, kSecAttrService: "VitaKYC", kSecAttrAccount: "drafts",
      ]
      var query = item
      query[kSecReturnData] = true
      var found: CFTypeRef?
      var status = SecItemCopyMatching(query as CFDictionary, &found)
      if let known = found as? Data { return known }
      if status == errSecItemNotFound {
        let secret = SymmetricKey(size: .bits256).withUnsafeBytes { Data($0) }
        item[kSecValueData] = secret
        item[kSecAttrAccessible] = kSecAttrAccessibleAfterFirstUnlockThisDeviceOnly
        status = SecItemAdd(item as CFDictionary, nil)
        if status == errSecSuccess { return secret }
      }
      throw KycError(.unavailable, "The Keychain answered \(status).")
    }

    static func derive(from secret: Data, for purpose: String) -> Data {
      Data(HMAC<SHA256>.authenticationCode(for: Data(purpose.utf8), using: SymmetricKey(data: secret)))
    }

    static func seal(_ bytes: Data, named name: String, key: Data) throws -> Data {
      let box = try? AES.GCM.seal(bytes, using: SymmetricKey(data: key), authenticating: Data(name.utf8))
      guard let sealed = box?.combined else { throw KycError(.unavailable, "The draft cannot be encrypted.") }
      return sealed
    }

    static func open(_ bytes: Data, named name: String, key: Data) -> Data? {
      try? AES.GCM.open(
        AES.GCM.SealedBox(combined: bytes), using: SymmetricKey(data: key), authenticating: Data(name.utf8))
    }
  }
#endif
