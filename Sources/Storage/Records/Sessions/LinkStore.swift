import AuditLog
import Basics
import Crypto
import Keys
import Postgres

/// The bank's tokens that wait behind short links. A handle is never stored: a row is found by a keyed hash of it,
/// and its token is encrypted under a key derived from it.
package struct LinkStore: Sendable {
  package struct Taken: Sendable {
    package let session: String
    package let token: Bytes
  }

  /// How long, and how often, whoever spent a link can ask again because the reply was lost.
  private static let repeatTime = Duration.minutes(2)
  private static let mostRepeats = 10

  /// A backup may hold links that were spent after it was made.
  static let dropAll = "DELETE FROM vitakyc.links"

  let pool: Pool
  let keys: Keyring
  let clock: WallClock

  /// False if the session already has `limit` links that have not expired, spent or not.
  package func add(
    _ token: Bytes, under handle: Bytes, for session: String, until expiry: Timestamp, limit: Int
  )
    async throws -> Bool
  {
    let ciphertext = key(of: handle).encrypt(token, at: place(session, expiry))
    return try await !pool.run(
      """
      INSERT INTO vitakyc.links (digest, session, token, expires_at)
      SELECT \(digest(of: handle)), \(session), \(ciphertext), \(expiry)
      WHERE (SELECT count(*) FROM vitakyc.links WHERE session = \(session) AND expires_at > \(clock.now)) < \(limit)
      RETURNING true
      """
    ).isEmpty
  }

  /// Spends a link. The row's lock lets only one taker have it, on whichever appliance. `taker` is a secret of the
  /// caller's choosing, by which a repeat is recognised. Nil if the link is unknown, spent or expired.
  package func take(_ handle: Bytes, by taker: Bytes) async throws -> Taken? {
    let now = clock.now
    let takerDigest = keys.lookup.mac(Framed("link taker").adding(handle).adding(taker)).bytes
    let rows = try await pool.run(
      """
      UPDATE vitakyc.links SET taker = \(takerDigest), taken_at = coalesce(taken_at, \(now)), takings = takings + 1
      WHERE digest = \(digest(of: handle)) AND expires_at > \(now) AND (taker IS NULL
        OR (taker = \(takerDigest) AND taken_at > \(now - Self.repeatTime) AND takings <= \(Self.mostRepeats)))
      RETURNING session, token, expires_at
      """)
    guard let row = rows.first else { return nil }
    let session: String = try row[0]
    guard let token = try key(of: handle).decrypt(row[1], at: place(session, row[2])) else {
      throw Tampering("the row of a short link is not the one that the appliance wrote")
    }
    return Taken(session: session, token: token)
  }

  private func digest(of handle: Bytes) -> Bytes { keys.lookup.mac(Framed("link").adding(handle)).bytes }

  private func key(of handle: Bytes) -> SecretKey { keys.lookup.derive(Framed("link key").adding(handle)) }

  /// The ciphertext is bound to the expiry, so whoever runs the database cannot lengthen a link's life.
  private func place(_ session: String, _ expiry: Timestamp) -> Framed {
    Framed("link token").adding(session).adding(expiry.milliseconds)
  }
}
