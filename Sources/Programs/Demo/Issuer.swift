import Basics
import Crypto
import Files
import JSON

/// Stands in for the bank's identity provider.
struct Issuer {
  static let name = "https://auth.banquex.example"

  private let folder: Path
  private var key: PrivateKey
  let keyID: String

  var keyFile: Path { folder / "token.key" }
  var keySetFile: Path { folder / "jwks.json" }

  private init(folder: Path, key: PrivateKey) {
    self.folder = folder
    self.key = key
    keyID = "demo-\(Digest.sha256(key.publicKey.rsaNumbers.modulus).hex.prefix(8))"
  }

  /// Nil if the folder holds no key yet.
  static func saved(in folder: Path) throws -> Issuer? {
    let file = folder / "token.key"
    guard file.exists else { return nil }
    guard let key = PrivateKey(file: try file.read()), key.publicKey.fits(.rsaPKCS1SHA256) else {
      throw Failure("\(file) does not hold an RSA key; delete it and run the demo to get a new one")
    }
    return Issuer(folder: folder, key: key)
  }

  /// Creates whatever the folder lacks.
  static func prepared(in folder: Path) throws -> Issuer {
    let issuer = try saved(in: folder) ?? Issuer(folder: folder, key: .rsa())
    if !issuer.keyFile.exists { try issuer.keySetFile.remove() }
    try issuer.keyFile.createIfMissing(mode: 0o600) { issuer.key.pem.text }
    try issuer.keySetFile.createIfMissing { issuer.keySet.pretty }
    return issuer
  }

  /// Claims this issuer's name and key id, but signs with a key of its own.
  var impostor: Issuer {
    var impostor = self
    impostor.key = .rsa()
    return impostor
  }

  func customerToken(session: String, subject: String, product: String, app: String? = nil) -> String {
    sign([
      "sub": subject, "aud": "vitakyc:\(Bank.tenant)", "tenant_id": Bank.tenant, "kyc_session_id": session,
      "product_code": product,
      "risk_context": ["channel": "demo", "device_risk": "low", "app_version": app] as JSON,
    ])
  }

  /// The same session always gets the same owner, so a second token resumes it.
  static func owner(of session: String) -> String { "user:\(Digest.sha256(session.bytes).hex.prefix(12))" }

  /// A new token for the same customer and session, if this issuer signed the old one under a week ago.
  func renewed(_ token: Substring) -> String? {
    let parts = token.split(separator: ".").compactMap { Base64.url.decode($0.utf8) }
    guard parts.count == 3, let end = token.lastIndex(of: "."),
      key.publicKey.verify(parts[2], of: Bytes(token[..<end].utf8), .rsaPKCS1SHA256),
      let claims = try? JSON(parsing: parts[1]), let expiry = claims["exp"].integer,
      expiry > Timestamp.now.seconds - 7 * 86_400, let session = claims["kyc_session_id"].string,
      let subject = claims["sub"].string, let product = claims["product_code"].string
    else { return nil }
    return customerToken(session: session, subject: subject, product: product)
  }

  func staffToken(subject: String, roles: [String], name: String? = nil) -> String {
    sign(["sub": subject, "name": name, "aud": "vitakyc-staff:\(Bank.tenant)", "roles": roles])
  }

  /// An OpenID Connect ID token, for a person who has just signed in.
  func identityToken(subject: String, client: String, nonce: String?) -> String {
    sign(["sub": subject, "aud": client, "nonce": nonce, "auth_time": Timestamp.now.seconds])
  }

  private var keySet: JSON {
    let (modulus, exponent) = key.publicKey.rsaNumbers
    let entry: JSON = [
      "kty": "RSA", "use": "sig", "alg": "RS256", "kid": keyID, "n": Base64.url.encode(modulus),
      "e": Base64.url.encode(exponent),
    ]
    return ["keys": [entry]]
  }

  private func sign(_ claims: JSON) -> String {
    let now = Timestamp.now
    let header: JSON = ["alg": "RS256", "typ": "JWT", "kid": keyID]
    let common: JSON = [
      "iss": Self.name, "iat": now.seconds, "nbf": now.seconds, "exp": (now + .minutes(30)).seconds,
    ]
    let payload = JSON.object([common, claims].flatMap { $0.members ?? [] })
    let signed = [header, payload].map { Base64.url.encode($0.bytes) }.joined(separator: ".")
    return "\(signed).\(Base64.url.encode(key.sign(signed.bytes, .rsaPKCS1SHA256)))"
  }
}

/// A token from the issuer of the demo in `directory`, good for 30 minutes: a staff token if roles are given,
/// else a customer's. The session is `ksn_demo` unless one is named.
func demoToken(
  directory: Path, session: String?, subject: String?, product: String?, staffRoles: [String]
) throws -> String {
  guard let issuer = try Issuer.saved(in: Layout(root: directory).issuer) else {
    throw Failure("there is no demo in \(directory); make one with: vitakyc demo --dir \(directory.quoted)")
  }
  if let role = staffRoles.first {
    guard session == nil, product == nil else {
      throw Failure("--session and --product are for a customer's token; leave them out with --staff")
    }
    return issuer.staffToken(subject: subject ?? "demo-\(role)", roles: staffRoles)
  }
  let session = session ?? "ksn_demo"
  guard session.isIdentifier() else { throw Failure("--session takes 1 to 64 letters, digits, _ and -") }
  let subject = subject ?? Issuer.owner(of: session)
  return issuer.customerToken(session: session, subject: subject, product: product ?? Bank.mainProduct)
}
