import Casework
import HTTP
import JSON
import Onboarding
import Wording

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
    let policy = call.policy
    let reasons = call.policy.customerReasons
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
    let decision = try Decision(
      form, by: call.staffMember.subject, policy: call.policy, at: call.useCases.now)
    return .json(try await call.useCases.decisions.decide(decision, request(call, form, seen)) { $0.summary })
  }

  private static func confirm(_ call: Call) async throws -> Response {
    let form = try await call.form()
    let seen = version(in: form)
    let answer = try Decision.Confirmation(form, by: call.staffMember.subject, at: call.useCases.now)
    return .json(try await call.useCases.decisions.confirm(answer, request(call, form, seen)) { $0.summary })
  }

  private static func acknowledge(_ call: Call) async throws -> Response {
    let form = try await call.form()
    let seen = version(in: form)
    try form.check(refusingUnknownFields: true)
    return .json(try await call.useCases.decisions.acknowledge(request(call, form, seen)) { $0.summary })
  }

  private static func version(in form: Form) -> Int? {
    form.optional("version") { try $0.asInteger(in: 0...1 << 40) }
  }

  private static func request(_ call: Call, _ form: Form, _ seen: Int?) throws -> Decisions.Request {
    Decisions.Request(
      on: call.id, by: call.actor, customerLogins: call.staffMember.customerLogins, seenVersion: seen,
      key: try call.idempotencyKey(form.value))
  }
}
