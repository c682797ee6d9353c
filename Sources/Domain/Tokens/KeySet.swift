import Basics
import Crypto
import JSON

/// The JWS algorithms that a bank may allow. No HMAC is among them, so a public key can never act as a secret.
package enum Algorithm: String, CaseIterable, Sendable {
  case rs256 = "RS256"
  case ps256 = "PS256"
  case es256 = "ES256"

  var scheme: SignatureScheme {
    switch self {
    case .rs256: .rsaPKCS1SHA256
    case .ps256: .rsaPSSSHA256
    case .es256: .ecdsaSHA256
    }
  }
}

/// An issuer's JSON Web Key Set. A key that we cannot use is kept with its reason, and never fails the set.
package struct KeySet: Sendable {
  package struct Key: Sendable {
    package let id: String?
    /// Why the key is not used; nil if it is.
    package private(set) var problem: String?
    private(set) var publicKey: PublicKey?
    private(set) var algorithms: [Algorithm] = []
  }

  package let keys: [Key]

  /// Takes a set, a bare list of keys or a single key.
  package init(text: String, allowing allowed: [Algorithm] = Algorithm.allCases) throws(Failure) {
    let json: JSON
    do { json = try JSON(parsing: text.utf8) } catch { throw .finding("it is not JSON: \(error)") }
    guard let list = json["keys"].array ?? json.array ?? (json["kty"].isNull ? nil : [json]) else {
      let advice =
        json["jwks_uri"].isNull ? "" : "; this is the issuer's metadata, so save what its jwks_uri serves"
      throw .finding("it has no \"keys\" list\(advice)")
    }
    keys = list.map { Key($0, allowing: allowed) }
  }

  package var hasUsableKey: Bool { keys.contains { $0.problem == nil } }

  /// A token or a key with no id matches any.
  func candidates(id: String?, algorithm: Algorithm) -> [PublicKey] {
    keys.filter { $0.algorithms.contains(algorithm) && (id == nil || $0.id == nil || $0.id == id) }
      .compactMap(\.publicKey)
  }
}

extension KeySet.Key {
  fileprivate init(_ json: JSON, allowing allowed: [Algorithm]) {
    id = json["kid"].identifierText
    do {
      let key = try Self.signingKey(json)
      let declared = json["alg"].string
      let possible = Algorithm.allCases.filter {
        key.fits($0.scheme) && (declared ?? $0.rawValue) == $0.rawValue
      }
      guard !possible.isEmpty else {
        throw Form.Invalid("its algorithm, \(declared ?? "unknown"), is not supported")
      }
      publicKey = key
      algorithms = possible.filter(allowed.contains)
      if algorithms.isEmpty { problem = "its algorithm, \(possible[0].rawValue), is not among those allowed" }
    } catch {
      problem = (error as? Form.Invalid)?.reason
    }
  }

  private static func signingKey(_ json: JSON) throws -> PublicKey {
    let operations = json["key_ops"].strings
    guard json["use"].string?.lowercased() ?? "sig" == "sig",
      operations.isEmpty || operations.contains("verify") || operations.contains("sign")
    else { throw Form.Invalid("it is not a signing key") }
    let key = try publicKey(json).orInvalid("its numbers are missing or damaged")
    if case .rsa(let bits) = key.kind, bits < 2048 {
      throw Form.Invalid("it is an RSA key of \(bits) bits, and 2048 is the least")
    }
    return key
  }

  private static func publicKey(_ json: JSON) throws -> PublicKey? {
    func number(_ name: String) -> Bytes? { json[name].string.flatMap(Base64.decodeAnySpelling) }
    switch json["kty"].string {
    case "RSA":
      if let n = number("n"), let e = number("e") { return PublicKey(rsaModulus: n, exponent: e) }
    case "EC":
      let curve = json["crv"].string ?? "P-256"
      guard curve == "P-256" else { throw Form.Invalid("its curve, \(curve), is not supported") }
      if let x = number("x"), let y = number("y") { return PublicKey(p256X: x, y: y) }
    case let type: throw Form.Invalid("its type, \(type ?? "absent"), is not supported")
    }
    // Some issuers publish only the certificate.
    let certificate = json["x5c"].strings.first.flatMap(Base64.decodeAnySpelling)
    return certificate.flatMap(Certificate.all)?.first?.publicKey
  }
}

extension JSON {
  /// An identifier, which some issuers write as a number.
  package var identifierText: String? { string ?? integer.map(String.init) }
}
