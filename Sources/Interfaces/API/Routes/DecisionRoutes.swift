import HTTP
import JSON
import Onboarding
import Store

/// One person decides, and another confirms.
enum DecisionRoutes {
  static var all: [Route] {
    [
      Route("GET", "/kyc/v1/customer-reasons", .caseReader, reasons),
      Route("POST", "\(CaseRoutes.base)/{id}/decision", .decider, decide),
      Route("POST", "\(CaseRoutes.base)/{id}/confirmation", .supervisor, confirm),
      Route("POST", "\(CaseRoutes.base)/{id}/acknowledgement", .supervisorOrCompliance, acknowledge),
    ]
  }

  private static func reasons(_ call: Call) -> Response {
    let (policy, reasons) = (call.policy, call.policy.customerReasons)
    let items: [JSON] = reasons.codes.map { code in
      let texts = policy.locales.map {
        JSON.Member($0, reasons.text(of: code, in: $0, policy.defaultLocale).json)
      }
      return ["code": code, "step": reasons.step(of: code), "texts": JSON.object(texts)]
    }
    return .json(["items": items])
  }

  private static func decide(_ call: Call) async throws -> Response {
    let form = try await call.form()
    let seen = version(in: form)
    let decision = try Decision(form, by: call.staffMember.subject, policy: call.policy, at: .now)
    return try await apply(call, form) { try $0.decide(decision, seen: seen, policy: call.policy) }
  }

  private static func confirm(_ call: Call) async throws -> Response {
    let form = try await call.form()
    let seen = version(in: form)
    let answer = try Decision.Confirmation(form, by: call.staffMember.subject, at: .now)
    return try await apply(call, form) { try $0.confirm(answer, seen: seen) }
  }

  private static func acknowledge(_ call: Call) async throws -> Response {
    let form = try await call.form()
    let seen = version(in: form)
    try form.check(refusingUnknownFields: true)
    return try await apply(call, form) { try $0.acknowledge(seen: seen) }
  }

  private static func version(in form: Form) -> Int? {
    form.optional("version") { try $0.asInteger(in: 0...1 << 40) }
  }

  private static func apply(_ call: Call, _ form: Form, _ rule: (inout Session) throws -> Act?) async throws
    -> Response
  {
    let once = try call.once(form.value)
    let stored = try await call.api.checker.screenIfStale(call.submittedSession(), on: call.api.lane)
    let answer = try await call.sessions.change(stored, by: call.principal.actor, once: once) { session in
      try await call.sessions.requireLatest(session)
      try session.requireStranger(logins: call.staffMember.customerLogins)
      return try rule(&session)
    } answer: {
      $0.summary
    }
    return .json(answer)
  }
}
