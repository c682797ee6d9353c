import Basics
import HTTP
import Onboarding
import Store

/// What lets others hold the bank to its log: a customer's receipt, and the checkpoint to keep elsewhere.
enum ProofRoutes {
  static var all: [Route] {
    [
      Route("GET", "\(SessionRoutes.base)/{id}/receipt", .customer) { call in
        guard let receipt = try await call.api.store.receipt(for: call.session(), on: call.lane) else {
          throw Refusal(.stateConflict, "There is a receipt only once the session is submitted.")
        }
        return .json(receipt.json)
      },
      Route("GET", "/kyc/v1/audit/checkpoint", .logReader) { call in
        let text = try await call.api.store.checkpoint().description
        return Response(
          status: 200, headers: ["Content-Type": "text/plain; charset=utf-8"], body: .bytes(text.bytes))
      },
    ]
  }
}
