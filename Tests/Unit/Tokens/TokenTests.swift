import Basics
import Crypto
import JSON
import Testing
import Tokens

struct TokenTests {
  private static let noon = Timestamp.noon.seconds

  private func verifier(_ keys: KeySet, policy: TokenPolicy = Issuer.policy) -> TokenVerifier<String> {
    TokenVerifier(policy: policy, keys: keys) { $0.subject }
  }

  /// "accepted", "expired", or the reason for refusing.
  private func verdict(on token: Bytes, by given: TokenVerifier<String>? = nil, after seconds: Int = 0) throws
    -> String
  {
    let verifier = try given ?? verifier(Issuer.bank.keys)
    do throws(TokenError) {
      _ = try verifier.verify(token[...], at: .noon + .seconds(seconds))
      return "accepted"
    } catch {
      return if case .invalid(let reason) = error { reason } else { "expired" }
    }
  }

  private static func row(_ verdict: String, _ changes: KeyValuePairs<String, any JSONValue>) -> (
    String, JSON
  ) {
    (verdict, Issuer.claims.with(changes))
  }

  private static let claimRules = [
    row("accepted", ["aud": ["account", "vitakyc:TN-BANQUEX"]]),
    row("accepted", ["iat": noon + 20, "nbf": noon + 20]),
    row("accepted", ["iat": JSON.null, "nbf": 0]),
    row("accepted", ["exp": Double(noon) + 600.5]),
    row("accepted", ["sub": 12345]),
    row("accepted", ["exp": noon + 1800, "nbf": noon - 300]),
    row("(aud)", ["aud": ["account", "vitakyc:TN-OTHER"]]),
    row("(aud)", ["aud": JSON.null]),
    row("(iss)", ["iss": "https://idp.example/"]),
    row("(sub)", ["sub": ""]),
    row("(sub)", ["sub": String(repeating: "x", count: 513)]),
    row("(exp)", ["exp": JSON.null]),
    row("exp is not a time", ["exp": 1e300]),
    row("exp is not a time", ["exp": noon * 1000]),
    row("iat is not a time", ["iat": -1]),
    row("not valid yet", ["nbf": noon + 61]),
    row("not valid yet", ["iat": noon + 61]),
    row("over 30 minutes", ["exp": noon + 1801]),
    row("over 30 minutes", ["iat": JSON.null, "exp": noon + 7200]),
    row("expired", ["iat": noon - 600, "exp": noon - 61]),
    // Only a token that is right in every other way counts as expired, since that raises no alert.
    row("(iss)", ["iat": noon - 600, "exp": noon - 61, "iss": "elsewhere"]),
  ]

  @Test(arguments: claimRules) func claimRule(expected: String, claims: JSON) throws {
    #expect(try verdict(on: Issuer.bank.token(claims)).contains(expected))
  }

  @Test func rememberedTokenStillExpires() throws {
    let verifier = verifier(try Issuer.bank.keys)
    let token = Issuer.bank.token()
    let verdicts = try [0, 660, 661].map { try verdict(on: token, by: verifier, after: $0) }
    #expect(verdicts == ["accepted", "accepted", "expired"])
  }

  @Test func rememberedTokenGoesWithItsKey() throws {
    let verifier = verifier(try Issuer.bank.keys)
    let token = Issuer.bank.token()
    #expect(try verifier.verify(token[...], at: .noon) == "user-1")
    verifier.use(try Issuer.stranger.keys)
    #expect(try verdict(on: token, by: verifier) == "its signature is wrong")
  }

  @Test func keyIsFoundWithOrWithoutAnID() throws {
    let both = try KeySet(text: [Issuer.stranger.jwk.with(["kid": "k0"]), Issuer.bank.jwk].json.pretty)
    let nameless = try KeySet(text: Issuer.bank.jwk.with(["kid": JSON.null]).pretty)
    #expect(try verdict(on: Issuer.bank.token(header: ["alg": "RS256"]), by: verifier(both)) == "accepted")
    #expect(try verdict(on: Issuer.bank.token(), by: verifier(nameless)) == "accepted")
    #expect(try verdict(on: Issuer.bank.token(header: ["alg": "RS256", "kid": "k9"])).hasPrefix("no key"))
  }

  @Test func tokenCannotChooseHowItIsChecked() throws {
    let secret = try #require(SecretKey(bytes: Digest.sha256(Issuer.bank.jwk.bytes).bytes))
    let forgeries = [
      Issuer.token(Issuer.claims, header: ["alg": "none"]) { _ in [] },
      Issuer.token(Issuer.claims, header: ["alg": "HS256"]) { secret.mac($0).bytes },
      Issuer.token(Issuer.claims, header: ["alg": "Ben Said"]) { _ in [] },
      Issuer.token(Issuer.claims, header: Issuer.header) { _ in [] },
      Issuer.stranger.token(header: Issuer.header.with(["jwk": Issuer.stranger.jwk])),
      Issuer.bank.token(header: Issuer.header.with(["crit": ["b64"]])),
    ]
    let reasons = [
      "its algorithm, none, is not allowed", "its algorithm, HS256, is not allowed",
      "its algorithm is not allowed", "its signature is wrong", "its signature is wrong",
      "it demands an extension that is not supported",
    ]
    #expect(try forgeries.map { try verdict(on: $0) } == reasons)
  }

  @Test func pssIsNotInterchangeableWithPKCS1() throws {
    let policy = TokenPolicy(
      issuer: Issuer.policy.issuer, audience: Issuer.policy.audience, algorithms: [.rs256, .ps256],
      longestLifetime: .minutes(30))
    let verifier = verifier(try Issuer.bank.keys, policy: policy)
    let header = ["alg": "PS256"] as JSON
    #expect(
      try verdict(on: Issuer.bank.token(header: header, scheme: .rsaPSSSHA256), by: verifier) == "accepted")
    #expect(try verdict(on: Issuer.bank.token(header: header), by: verifier) == "its signature is wrong")
  }

  @Test(arguments: ["", ".", "..", "...", "a.b.c", "e30.e30.", "e30.e30.e30.e30.e30", "é.é.é"])
  func junkIsRefused(token: String) throws {
    #expect(try verdict(on: token.bytes) == "it is not a signed JSON Web Token")
  }

  @Test func keySetSaysWhatIsWrong() throws {
    let metadata = #expect(throws: Failure.self) { try KeySet(text: #"{"jwks_uri": "https://idp.example"}"#) }
    #expect(metadata?.description.contains("jwks_uri") == true)
    #expect(throws: Failure.self) { try KeySet(text: "<html>") }
    let odd: [JSON] = [
      ["kty": "oct"], .null, Issuer.bank.jwk.with(["e": "AQ"]), Issuer.bank.jwk.with(["n": ""]),
      Issuer.bank.jwk.with(["key_ops": ["encrypt"]]), Issuer.bank.jwk,
    ]
    let usable = try KeySet(text: odd.json.pretty).keys.map { $0.problem == nil }
    #expect(usable == [false, false, false, false, false, true])
  }
}
