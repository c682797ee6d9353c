import AuditLog
import Basics
import Crypto
import Ledger
import Onboarding
import Records

/// Links that fit an SMS or a QR code. Each is a random handle for a token that the bank issued, and gives that
/// token back once. The appliance makes no token of its own.
package struct ShortLinks: Sendable {
  package static let handleSize = 16
  /// Each link costs two entries of the log, so a session has only so many at a time.
  private static let mostForSession = 10

  private let store: LinkStore
  private let sessions: Sessions
  private let log: Log

  package init(stores: Stores, log: Log) {
    store = stores.links
    sessions = stores.sessions
    self.log = log
  }

  /// Gives the new link's handle. `token` must have been verified, and `applicant` read from it. Its session need not
  /// be open yet.
  package func issue(for token: Bytes, of applicant: Applicant, by actor: Actor) async throws -> Bytes {
    try log.requireRunning()
    // The gate takes a token for a minute after its expiry, but a link to it would be dead at birth.
    guard let expiry = applicant.tokenExpiry, sessions.clock.now < expiry else { throw Refusal.tokenExpired }
    guard try await sessions.own(applicant)?.session.status != .erased else { throw Refusal.sessionErased }
    let session = applicant.sessionID
    let handle = randomBytes(Self.handleSize)
    guard try await store.add(token, under: handle, for: session, until: expiry, limit: Self.mostForSession)
    else { throw Refusal.tooManyLinks(limit: Self.mostForSession, wait: expiry - sessions.clock.now) }
    // If this fails, nobody has learnt the handle, and the row is swept.
    try await log.append(EntryDraft(.linkIssued(expiresAt: expiry), actor: actor, session: session))
    return handle
  }

  /// Gives the token, once that is in the log. A caller who lost the reply, or met a failure, can ask again with the
  /// same `idempotencyKey`.
  package func redeem(_ handle: Bytes, idempotencyKey: String?) async throws -> Bytes {
    try log.requireRunning()
    guard let link = try await store.take(handle, by: idempotencyKey?.bytes ?? randomBytes(16)) else {
      throw Refusal.linkUnusable
    }
    try await log.append(EntryDraft(.linkRedeemed, actor: .customer, session: link.session))
    return link.token
  }
}
