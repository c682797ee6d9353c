import Basics
import HTTP
import Onboarding

/// Proofs that others can keep: a customer's receipt, and the latest checkpoint.
enum ProofRoutes {
  static var all: [Route] {
    [
      Route("GET", "\(SessionRoutes.base)/{id}/receipt", .customer) { call in
        .json(try await call.useCases.applications.receipt(for: call.applicant).json)
      },
      Route("GET", "/kyc/v1/audit/checkpoint", .logReader) { call in
        let text = try await call.useCases.publisher.checkpoint().description
        return Response(
          status: 200, headers: ["Content-Type": "text/plain; charset=utf-8"], body: .bytes(text.bytes))
      },
    ]
  }
}
