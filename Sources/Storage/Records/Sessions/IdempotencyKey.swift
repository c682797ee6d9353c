import AuditLog
import Basics
import Crypto
import JSON
import Ledger
import Onboarding
import Postgres

/// A request's `Idempotency-Key`, with who sent it, where, and with what.
package struct IdempotencyKey: Sendable {
  package let scope: Framed
  private let request: Digest

  package init(key: String, caller: String, path: String, request: Bytes) {
    scope = Framed("idempotency").adding(caller).adding(path).adding(key)
    self.request = .sha256(request)
  }

  package func keep(_ answer: JSON, for stored: StoredSession) -> KeptReply {
    let key = stored.key.alias(for: scope)
    return KeptReply(
      key: key, ciphertext: stored.key.encrypt(request.bytes + answer.bytes, at: .reply(key: key)))
  }

  func keptAnswer(for stored: StoredSession, pool: Pool) async throws -> JSON? {
    let key = stored.key.alias(for: scope)
    guard
      let ciphertext: Bytes = try await pool.run("SELECT reply FROM vitakyc.replies WHERE key = \(key)")
        .first?[0]
    else { return nil }
    guard let kept = stored.key.decrypt(ciphertext, at: .reply(key: key)) else {
      throw Tampering("a kept answer of session \(stored.id) was altered", session: stored.id)
    }
    guard Digest(bytes: kept.prefix(Digest.size)) == request else {
      throw Refusal.idempotencyKeyReused
    }
    return try JSON(parsing: kept.dropFirst(Digest.size))
  }
}

extension Pool {
  /// Makes a change that bypasses the log, and stores its answer in the same statement. `parts` are the clauses
  /// of a `WITH`; the one named `granted` has a row if the change was within the session's limits. Returns nil
  /// if it was not.
  package func change(
    _ parts: SQL, in stored: StoredSession, answer: JSON, idempotencyKey: IdempotencyKey?
  ) async throws -> JSON? {
    if let kept = try await idempotencyKey?.keptAnswer(for: stored, pool: self) { return kept }
    let keeping: SQL? = idempotencyKey.map { $0.keep(answer, for: stored) }.map {
      ", reply AS (INSERT INTO vitakyc.replies (key, reply) SELECT \($0.key), \($0.ciphertext) FROM granted)"
    }
    do {
      if try await !run("WITH \(parts) \(keeping) SELECT FROM granted").isEmpty { return answer }
    } catch let error as DatabaseError where error.isUniqueViolation && idempotencyKey != nil {
      // A repeat of this request committed first, and ours was rolled back.
    }
    return try await idempotencyKey?.keptAnswer(for: stored, pool: self)
  }
}
