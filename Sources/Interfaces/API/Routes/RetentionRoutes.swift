import AuditLog
import Basics
import HTTP
import JSON
import Onboarding
import Store

/// The core system's two reports, legal holds and purges.
enum RetentionRoutes {
  private static let purges = "/kyc/v1/purges"

  static var all: [Route] {
    [
      Route("POST", "/kyc/v1/cases/{id}/relationship-end", .core, endRelationship),
      Route("DELETE", "/kyc/v1/cases/{id}/relationship-end", .core, retractRelationshipEnd),
      Route("POST", "\(SessionRoutes.base)/{id}/consent-withdrawal", .core, withdrawConsent),
      Route("PUT", "\(SessionRoutes.base)/{id}/hold", .compliance) {
        try await hold($0) { try $0.placeHold(at: .now) }
      },
      Route("DELETE", "\(SessionRoutes.base)/{id}/hold", .compliance) {
        try await hold($0) { $0.releaseHold(at: .now) }
      },
      Route("GET", "\(SessionRoutes.base)/{id}/retention", .complianceOrCore) { call in
        .json(try await call.session().session.retentionView(call.policy))
      },
      Route("GET", "/kyc/v1/holds", .compliance, query: ["cursor", "limit"], holds),
      Route("GET", purges, .compliance) { .json(["items": try await $0.purges.latest(50).map(\.view)]) },
      Route("POST", purges, .compliance, propose),
      Route("GET", "\(purges)/{id}", .compliance) { .json(try await detailedView(of: purge($0), $0)) },
      Route("POST", "\(purges)/{id}/approval", .compliance, approve),
      Route("GET", "\(purges)/{id}/manifest", .compliance) {
        .json(try await $0.purges.manifest(of: purge($0)).json)
      },
    ]
  }

  private static func endRelationship(_ call: Call) async throws -> Response {
    let (stored, form) = (try await call.submittedSession(), try await call.form())
    let date = form.optional("date") { value in
      try CalendarDate(value.asString()).flatMap { $0.year < 1970 ? nil : $0 }.orInvalid(
        "must be a date, as YYYY-MM-DD")
    }
    // A misspelt `date` would otherwise end the relationship today.
    try form.check(refusingUnknownFields: true)
    return try await report(call, stored, form) { try $0.endRelationship(on: date, at: .now) }
  }

  private static func retractRelationshipEnd(_ call: Call) async throws -> Response {
    let changed = try await call.sessions.change(call.submittedSession(), by: call.principal.actor) {
      try $0.retractRelationshipEnd(at: .now)
    }
    return .json(changed.session.retentionView(call.policy))
  }

  private static func withdrawConsent(_ call: Call) async throws -> Response {
    try await report(call, call.session(), call.form()) { $0.withdrawConsent(at: .now) }
  }

  private static func report(_ call: Call, _ stored: StoredSession, _ form: Form, _ rule: Sessions.Rule)
    async throws -> Response
  {
    let (actor, once) = (call.principal.actor, try call.once(form.value))
    return .json(
      try await call.sessions.change(stored, by: actor, once: once, rule) { $0.retentionView(call.policy) })
  }

  private static func hold(_ call: Call, _ rule: Sessions.Rule) async throws -> Response {
    .json(
      try await call.sessions.change(call.session(), by: call.principal.actor, rule).session.retentionView(
        call.policy))
  }

  private static func holds(_ call: Call) async throws -> Response {
    let form = call.query()
    let cursor = form.optional("cursor") { try $0.asDigits(in: 0...1 << 50) }
    let limit = form.optional("limit") { try $0.asDigits(in: 1...1000) }
    try form.check()
    let (held, next) = try await call.sessions.held(below: cursor, limit: limit ?? 50)
    let items = await call.api.alerts.genuine(held).map { $0.session.retentionView(call.policy) }
    return .json(.withNulls(["items": items, "next_cursor": next.map(String.init)]))
  }

  private static func propose(_ call: Call) async throws -> Response {
    // A field that seemed to narrow the purge and was ignored would erase too much.
    try await call.form().check(refusingUnknownFields: true)
    let purge = try await call.purges.propose(by: call.principal.actor, once: call.once([:]))
    return .json(try await detailedView(of: purge, call), status: 201)
  }

  /// Until it is carried out, a purge shows what each session is and why it is due. None of that is personal.
  private static func detailedView(of purge: Purge, _ call: Call) async throws -> JSON {
    guard purge.completion == nil else { return purge.view }
    let sessions = await call.api.alerts.genuine(try await call.purges.sessions(of: purge)).map(\.session)
    let cases = sessions.map { session in
      session.retentionView(call.policy)
        + .withNulls([
          "product_code": session.productCode, "opened_at": session.openedAt,
          "submitted_at": session.submittedAt, "flags": session.flags,
        ])
    }
    return purge.view + ["cases": cases]
  }

  private static func approve(_ call: Call) async throws -> Response {
    let purge = try await purge(call)
    try await call.form().check(refusingUnknownFields: true)
    return .json(try await call.purges.approve(purge, by: call.principal.actor).view)
  }

  private static func purge(_ call: Call) async throws -> Purge {
    guard call.parameters[0].isIdentifier(), let purge = try await call.purges.find(call.parameters[0]) else {
      throw Refusal(.notFound, "There is no such purge.")
    }
    return purge
  }
}

extension Call {
  fileprivate var purges: Purges { Purges(api.store, lane: api.lane, policy: policy.retention) }
}

extension Session {
  fileprivate func retentionView(_ policy: Policy) -> JSON {
    .withNulls([
      "id": id, "status": status, "reason": retention.reason, "since": retention.since,
      "held_since": retention.heldSince, "consent_withdrawn_at": retention.withdrawnAt,
      "due": isDue(under: policy.retention, at: .now), "purge": retention.purge,
    ])
  }
}

extension Purge {
  fileprivate var view: JSON {
    .withNulls([
      "id": id, "status": completion != nil ? "completed" : approval != nil ? "approved" : "proposed",
      "sessions": sessions, "proposed_by": proposal.actor, "proposed_at": proposal.time,
      "approved_by": approval?.actor, "approved_at": approval?.time, "erased": completion?.data["erased"],
      "kept": completion?.data["kept"],
    ])
  }
}
