import Basics
import Casework
import HTTP
import JSON
import Onboarding

/// Short links. Opening one only loads the page, whose script then redeems it, so a preview spends nothing.
enum LinkRoutes {
  static var all: [Route] {
    [
      Route("POST", "/kyc/v1/links", .customerOrCore, issue),
      Route("POST", "/kyc/v1/links/redemption", .anyCustomer, redeem),
    ]
  }

  private static func issue(_ call: Call) async throws -> Response {
    let (token, applicant) = try await customerToken(of: call)
    let handle = try await call.useCases.links.issue(for: token, of: applicant, by: call.actor).hex
    let link: JSON = [
      "path": "\(call.api.settings.publicPrefix)/start?l=\(handle)", "handle": handle,
      "expires_at": applicant.tokenExpiry,
      "expires_in": applicant.tokenExpiry.map { max(0, ($0 - call.useCases.now).seconds) },
    ]
    return .json(link, status: 201)
  }

  /// A customer gets a link for the token that she presents, and the core system for the one in its body.
  private static func customerToken(of call: Call) async throws -> (Bytes, Applicant) {
    let form = try await call.form()
    if case .customer(let applicant) = call.principal, let token = call.head.bearerToken {
      try form.check(refusingUnknownFields: true)
      return (Bytes(token), applicant)
    }
    let token = form.required("token") { try $0.asString().bytes }
    try form.check(refusingUnknownFields: true)
    return (token!, try call.api.gate.applicant(of: token!))
  }

  private static func redeem(_ call: Call) async throws -> Response {
    try call.api.gate.limitRedemptions(call.head)
    let form = try await call.form()
    let handle = form.required("handle") { value in
      let bytes = try Bytes(hex: value.asString()).flatMap { $0.count == ShortLinks.handleSize ? $0 : nil }
      return try bytes.orInvalid("must be 32 hex digits")
    }
    try form.check(refusingUnknownFields: true)
    let token = try await call.useCases.links.redeem(handle!, idempotencyKey: call.idempotencyHeader())
    return .json(["token": token.text])
  }
}
