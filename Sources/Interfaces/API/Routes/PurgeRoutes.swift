import AuditLog
import Compliance
import HTTP
import JSON
import Onboarding

/// Erasing what is due, under four eyes.
enum PurgeRoutes {
  private static let base = "/kyc/v1/purges"

  static var all: [Route] {
    [
      Route("GET", base, .compliance) {
        .json(["items": try await $0.useCases.purges.latest(50).map(\.view)])
      },
      Route("POST", base, .compliance, propose),
      Route("GET", "\(base)/{id}", .compliance) { call in
        .json(try await detailedView(of: call.useCases.purges.existing(call.id), call))
      },
      Route("POST", "\(base)/{id}/approval", .compliance, approve),
      Route("GET", "\(base)/{id}/manifest", .compliance) {
        .json(try await $0.useCases.purges.manifest(of: $0.id).json)
      },
    ]
  }

  private static func propose(_ call: Call) async throws -> Response {
    // A field that seemed to narrow the purge and was ignored would erase too much.
    try await call.form().check(refusingUnknownFields: true)
    let purge = try await call.useCases.purges.propose(
      by: call.actor, idempotencyKey: call.idempotencyKey([:]))
    return .json(try await detailedView(of: purge, call), status: 201)
  }

  private static func approve(_ call: Call) async throws -> Response {
    try await call.form().check(refusingUnknownFields: true)
    return .json(try await call.useCases.purges.approve(call.id, by: call.actor).view)
  }

  /// Until it is carried out, a purge shows what each session is and why it is due. None of that is personal.
  private static func detailedView(of purge: Purge, _ call: Call) async throws -> JSON {
    let cases = try await call.useCases.purges.sessionsToErase(in: purge)?.map { session in
      session.retentionView(call.policy, at: call.useCases.now)
        + .withNulls([
          "product_code": session.productCode, "opened_at": session.openedAt,
          "submitted_at": session.submittedAt, "flags": session.flags,
        ])
    }
    return purge.view + ["cases": cases]
  }
}

extension Purge {
  fileprivate var view: JSON {
    .withNulls([
      "id": id, "status": completion != nil ? "completed" : approval != nil ? "approved" : "proposed",
      "sessions": sessions, "proposed_by": proposal.actor, "proposed_at": proposal.time,
      "approved_by": approval?.actor, "approved_at": approval?.time, "erased": manifest?.erased,
      "kept": manifest?.kept,
    ])
  }
}
