import Basics
import JSON
import Testing
import Tokens

@Suite(.needsVectors) struct JOSEVectorTests {
  private func example(_ name: String) throws -> (token: Bytes, keys: KeySet, payload: String?) {
    let vector = try Vectors.json("jose/\(name).json")
    return (
      try vector["compact"].asString().bytes, try KeySet(text: vector["jwk"].pretty), vector["payload"].string
    )
  }

  @Test(arguments: ["rfc7515-A.2-RS256", "rfc7515-A.3-ES256", "rfc7520-4.1-RS256"])
  func signatureVerifiesUntilABitChanges(name: String) throws {
    let (token, keys, prose) = try example(name)
    func payload(of token: Bytes) -> String? {
      try? SignedToken.payload(of: token, signedBy: keys, allowing: Algorithm.allCases).text
    }
    let claims = "{\"iss\":\"joe\",\r\n \"exp\":1300819380,\r\n \"http://example.com/is_root\":true}"
    #expect(payload(of: token) == prose ?? claims)
    var random = Seeded(6)
    #expect((0..<200).compactMap { _ in payload(of: random.altering(token)) } == [])
  }

  @Test(arguments: [("rfc7520-4.2-PS384", "PS384"), ("rfc7520-4.3-ES512", "ES512")])
  func unsupportedAlgorithmIsRefusedByName(name: String, algorithm: String) throws {
    let (token, keys, _) = try example(name)
    #expect(throws: TokenError.invalid("its algorithm, \(algorithm), is not allowed")) {
      try SignedToken.payload(of: token, signedBy: keys, allowing: Algorithm.allCases)
    }
  }

  @Test func supportedAlgorithmMustAlsoBeAllowed() throws {
    let (token, keys, _) = try example("rfc7515-A.3-ES256")
    #expect(throws: TokenError.invalid("its algorithm, ES256, is not allowed")) {
      try SignedToken.payload(of: token, signedBy: keys, allowing: [.rs256])
    }
  }

  @Test func signedProseIsNotAToken() throws {
    let (token, keys, _) = try example("rfc7520-4.1-RS256")
    #expect(throws: TokenError.invalid("its claims are not JSON")) {
      try Issuer.policy.claims(of: token, signedBy: keys)
    }
  }

  /// For each key in turn: nil if it is usable, else part of the reason.
  private static let keySets: [(String, [String?])] = [
    ("auth0", [nil, nil]), ("auth0-no-kid", [nil]), ("entra", [nil, nil]), ("okta", [nil]),
    ("ping", [nil, nil, nil]), ("wso2", [nil, nil]), ("wso2-tenant-rsa1024", ["1024 bits", "1024 bits"]),
    ("keycloak-enc-only", ["not a signing key"]), ("keycloak-sig-and-enc", [nil, "not a signing key"]),
    (
      "keycloak-many-algs",
      [nil, "P-521", "P-384", "RS512", "PS512", "PS384", "RS384", nil, nil, "not a signing key"]
    ),
  ]

  @Test(arguments: keySets) func realKeySetLoads(name: String, reasons: [String?]) throws {
    let set = try KeySet(text: Vectors.text("jose/jwks-\(name).json"))
    #expect(set.keys.map { $0.problem == nil } == reasons.map { $0 == nil })
    for case (let key, let reason?) in zip(set.keys, reasons) {
      #expect(key.problem?.contains(reason) == true)
    }
    #expect(set.hasUsableKey == reasons.contains(nil))
  }

  @Test func keysOfOtherAlgorithmsAreSetAside() throws {
    let set = try KeySet(text: Vectors.text("jose/jwks-keycloak-many-algs.json"), allowing: [.rs256])
    #expect(set.keys.count { $0.problem == nil } == 1)
    #expect(set.keys[0].problem == "its algorithm, PS256, is not among those allowed")
  }

  @Test func certificateStandsInForMissingNumbers() throws {
    let key = try #require(Vectors.json("jose/jwks-auth0.json")["keys"].array?.first)
    let bare = key.with(["n": JSON.null, "e": JSON.null])
    #expect(try KeySet(text: bare.pretty).hasUsableKey)
    #expect(try !KeySet(text: bare.with(["x5c": JSON.null]).pretty).hasUsableKey)
  }

  @Test func pointOffTheCurveIsUnusable() throws {
    let key = try Vectors.json("jose/rfc7515-A.3-ES256.json")["jwk"]
    #expect(try !KeySet(text: key.with(["y": key["x"]]).pretty).hasUsableKey)
  }
}
