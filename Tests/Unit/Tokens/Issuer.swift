import Basics
import Crypto
import JSON
import Tokens

/// A bank's identity provider.
struct Issuer {
  static let bank = Issuer()
  static let stranger = Issuer()
  static let policy = TokenPolicy(
    issuer: "https://idp.example", audience: "vitakyc:TN-BANQUEX", algorithms: [.rs256],
    longestLifetime: .minutes(30))

  /// Issued at noon, for ten minutes.
  static let claims: JSON = [
    "iss": policy.issuer, "aud": policy.audience, "sub": "user-1", "iat": Timestamp.noon.seconds,
    "exp": Timestamp.noon.seconds + 600, "tenant_id": "TN-BANQUEX", "kyc_session_id": "ksn_1",
  ]

  static let header: JSON = ["alg": "RS256", "kid": "k1"]

  private let key = PrivateKey.rsa()

  var jwk: JSON {
    let (modulus, exponent) = key.publicKey.rsaNumbers
    return ["kty": "RSA", "kid": "k1", "n": Base64.url.encode(modulus), "e": Base64.url.encode(exponent)]
  }

  var keys: KeySet { get throws { try KeySet(text: jwk.pretty) } }

  func token(_ claims: JSON = claims, header: JSON = header, scheme: SignatureScheme = .rsaPKCS1SHA256)
    -> Bytes
  {
    Self.token(claims, header: header) { key.sign($0, scheme) }
  }

  static func token(_ claims: JSON, header: JSON, sign: (Bytes) -> Bytes) -> Bytes {
    let signed = "\(Base64.url.encode(header.bytes)).\(Base64.url.encode(claims.bytes))".bytes
    return signed + ".\(Base64.url.encode(sign(signed)))".utf8
  }
}
