// The bank's signed tokens (JWT). `KeySet` holds the issuer's keys, `SignedToken` checks a signature, `TokenPolicy`
// checks the claims, and `TokenVerifier` does both and caches the result.
import Basics
import Crypto
import Synchronization

/// The cache of tokens verified under one key set. It is not generic, so the compiler can specialize its table.
private final class KnownTokens: Sendable {
  typealias Known = any AnyObject & Sendable

  let keys: KeySet
  private let tokens = Mutex(BoundedCache<Digest, Known>(capacity: 16_384))

  init(signedBy keys: KeySet) { self.keys = keys }

  func find(_ digest: Digest) -> Known? { tokens.withLock { $0.value(for: digest) } }
  func add(_ token: Known, as digest: Digest) { tokens.withLock { $0.insert(token, for: digest) } }
}

/// Verifies one kind of token, and remembers the result: a signature costs more than the rest of a request.
package final class TokenVerifier<Bearer: Sendable>: Sendable {
  /// Reads the claims that the appliance needs, and refuses a token that lacks them.
  package typealias Reader = @Sendable (Claims) throws(TokenError) -> Bearer

  private final class Verified: Sendable {
    let claims: Claims
    let bearer: Bearer

    init(_ claims: Claims, _ bearer: Bearer) {
      self.claims = claims.timesOnly
      self.bearer = bearer
    }
  }

  private let policy: TokenPolicy
  private let read: Reader
  private let known: Mutex<KnownTokens>

  package init(policy: TokenPolicy, keys: KeySet, read: @escaping Reader) {
    self.policy = policy
    self.read = read
    known = Mutex(KnownTokens(signedBy: keys))
  }

  /// Forgets every token, so that a key taken out of the set stops working at once.
  package func use(_ keys: KeySet) { known.withLock { $0 = KnownTokens(signedBy: keys) } }

  package func verify(_ token: ArraySlice<UInt8>, at now: Timestamp) throws(TokenError) -> Bearer {
    let digest = Digest.sha256(prefix: nil, token)
    let known = known.withLock { $0 }
    if let found = known.find(digest) as? Verified {
      try policy.checkTime(of: found.claims, at: now)
      return found.bearer
    }
    let claims = try policy.claims(of: Bytes(token), signedBy: known.keys)
    let bearer = try read(claims)
    try policy.checkTime(of: claims, at: now)
    known.add(Verified(claims, bearer), as: digest)
    return bearer
  }
}

extension Claims {
  /// Only the times are cached, since a token can carry 32 KiB of claims that we do not use.
  fileprivate var timesOnly: Claims { Claims(subject: "", all: .null, start: start, expiry: expiry) }
}
