import Basics
import COpenSSL

/// Signatures as smart cards make them.
extension PublicKey {
  package convenience init?(subjectPublicKeyInfo der: Bytes) {
    self.init(taking: reading(der) { d2i_PUBKEY_bio($0, nil) })
  }

  /// ECDSA on any curve, with `r` and `s` side by side or in DER.
  package func verify(ecdsa signature: Bytes, of message: Bytes, hash: HashAlgorithm) -> Bool {
    guard EVP_PKEY_get_base_id(handle) == EVP_PKEY_EC, (2...160).contains(signature.count) else {
      return false
    }
    return [Self.der(sideBySide: signature), signature].contains { encoded in
      let context = EVP_MD_CTX_new()
      defer {
        EVP_MD_CTX_free(context)
        ERR_clear_error()
      }
      return EVP_DigestVerifyInit(context, nil, hash.method, nil, handle) == 1
        && EVP_DigestVerify(context, encoded, encoded.count, message, message.count) == 1
    }
  }

  /// The bare RSA operation, for ISO 9796-2, whose padding OpenSSL does not know. A signer there may send
  /// the smaller of `s` and `n - s`, so there are two candidates for what was signed.
  package func recoverCandidates(from signature: Bytes) -> [Bytes] {
    guard case .rsa = kind else { return [] }
    let context = EVP_PKEY_CTX_new(handle, nil)
    defer {
      EVP_PKEY_CTX_free(context)
      ERR_clear_error()
    }
    var count = max(0, Int(EVP_PKEY_get_size(handle)))
    var block = Bytes(repeating: 0, count: count)
    guard EVP_PKEY_verify_recover_init(context) == 1,
      EVP_PKEY_CTX_set_rsa_padding(context, RSA_NO_PADDING) == 1,
      EVP_PKEY_verify_recover(context, &block, &count, signature, signature.count) == 1
    else { return [] }
    let numbers = [rsaNumbers.modulus, block].map { (digits: Bytes) in
      BN_bin2bn(digits, Int32(digits.count), nil)
    }
    defer { numbers.forEach(BN_free) }
    var opposite = block
    check(BN_sub(numbers[0], numbers[0], numbers[1]))
    BN_bn2binpad(numbers[0], &opposite, Int32(opposite.count))
    return [block, opposite]
  }
}
