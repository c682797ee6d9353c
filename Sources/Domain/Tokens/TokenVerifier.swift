import Basics
import Crypto
import Synchronization

/// The tokens that one key set has signed. It is not generic, so that its table's code is specialized.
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
  /// Reads the claims that are ours, and refuses a token that lacks them.
  package typealias Reader = @Sendable (Claims) throws(TokenError) -> Bearer

  private final class Verified: Sendable {
    let claims: Claims
    let bearer: Bearer

    init(_ claims: Claims, _ bearer: Bearer) { (self.claims, self.bearer) = (claims.timesOnly, bearer) }
  }

  private let policy: TokenPolicy
  private let read: Reader
  private let known: Mutex<KnownTokens>

  package init(policy: TokenPolicy, keys: KeySet, read: @escaping Reader) {
    (self.policy, self.read) = (policy, read)
    known = Mutex(KnownTokens(signedBy: keys))
  }

  /// Forgets every token, so that a key taken out of the set stops working at once.
  package func use(_ keys: KeySet) { known.withLock { $0 = KnownTokens(signedBy: keys) } }

  package func verify(_ token: ArraySlice<UInt8>, at now: Timestamp) throws(TokenError) -> Bearer {
    let (digest, known) = (Digest.sha256(prefix: nil, token), known.withLock { $0 })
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
  /// A token can be 32 KiB of claims that we have no use for.
  fileprivate var timesOnly: Claims { Claims(subject: "", all: .null, start: start, expiry: expiry) }
}
