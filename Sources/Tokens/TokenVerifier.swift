import Basics
import Crypto
import Synchronization

/// Verifies one kind of token, and remembers the result: a signature costs more than the rest of a request.
package final class TokenVerifier<Bearer: Sendable>: Sendable {
  /// Reads the claims that are ours, and refuses a token that lacks them.
  package typealias Reader = @Sendable (Claims) throws(TokenError) -> Bearer

  private struct State {
    var keys: KeySet
    var generation = 0
    var verified = BoundedCache<Digest, (claims: Claims, bearer: Bearer)>(capacity: 16_384)
  }

  private let policy: TokenPolicy
  private let read: Reader
  private let state: Mutex<State>

  package init(policy: TokenPolicy, keys: KeySet, read: @escaping Reader) {
    (self.policy, self.read) = (policy, read)
    state = Mutex(State(keys: keys))
  }

  /// Forgets every token, so that a key taken out of the set stops working at once.
  package func use(_ keys: KeySet) {
    state.withLock { $0 = State(keys: keys, generation: $0.generation + 1) }
  }

  package func verify(_ token: Bytes, at now: Timestamp) throws(TokenError) -> Bearer {
    let digest = Digest.sha256(token)
    let (known, keys, generation) = state.withLock {
      ($0.verified.value(for: digest), $0.keys, $0.generation)
    }
    if let known {
      try policy.checkTime(of: known.claims, at: now)
      return known.bearer
    }
    let claims = try policy.claims(of: token, signedBy: keys)
    let bearer = try read(claims)
    try policy.checkTime(of: claims, at: now)
    state.withLock {
      if $0.generation == generation { $0.verified.insert((claims.timesOnly, bearer), for: digest) }
    }
    return bearer
  }
}

extension Claims {
  /// A token can be 32 KiB of claims that we have no use for.
  fileprivate var timesOnly: Claims { Claims(subject: "", all: .null, start: start, expiry: expiry) }
}
