import AuditLog
import JSON
import Onboarding
import Records

/// Deciding a case under four eyes: one person decides, and another confirms.
package struct Decisions: Sendable {
  /// Who acts on which case, and which version of it they had read.
  package struct Request {
    package let id: String
    package let actor: Actor
    package let customerLogins: [String]
    package let seenVersion: Int?
    package let key: IdempotencyKey?

    /// `customerLogins` are those that the member of staff has as a customer.
    package init(
      on id: String, by actor: Actor, customerLogins: [String], seenVersion: Int?, key: IdempotencyKey?
    ) {
      self.id = id
      self.actor = actor
      self.customerLogins = customerLogins
      self.seenVersion = seenVersion
      self.key = key
    }
  }

  private let sessions: Sessions
  private let checker: Checker
  private let policy: Policy

  package init(sessions: Sessions, checker: Checker, policy: Policy) {
    self.sessions = sessions
    self.checker = checker
    self.policy = policy
  }

  package func decide(_ decision: Decision, _ request: Request, reply: Applications.Reply) async throws
    -> JSON
  {
    try await apply(request, reply) { try $0.decide(decision, seen: request.seenVersion, policy: policy) }
  }

  package func confirm(_ answer: Decision.Confirmation, _ request: Request, reply: Applications.Reply)
    async throws -> JSON
  {
    try await apply(request, reply) { try $0.confirm(answer, seen: request.seenVersion) }
  }

  package func acknowledge(_ request: Request, reply: Applications.Reply) async throws -> JSON {
    try await apply(request, reply) { try $0.acknowledge(seen: request.seenVersion) }
  }

  private func apply(_ request: Request, _ reply: Applications.Reply, _ rule: (inout Session) throws -> Act?)
    async throws -> JSON
  {
    let stored = try await checker.screenIfStale(sessions.existingCase(request.id))
    return try await sessions.change(stored, by: request.actor, idempotencyKey: request.key) { session in
      try await sessions.requireLatest(session)
      try session.requireStranger(logins: request.customerLogins)
      return try rule(&session)
    } answer: {
      reply($0)
    }
  }
}
