import AuditLog
import Basics
import HTTP
import JSON
import Onboarding
import Records

/// A request that has passed the gate, with what its handler needs.
final class Call {
  let api: API
  let route: Route
  let head: Head
  let body: RequestBody
  /// The path's `{...}` segments, in order.
  let parameters: [String]
  let principal: Principal
  /// Nil for a caller that has no budget.
  let slot: Budgets.Slot?

  init(
    api: API, route: Route, head: Head, body: RequestBody, parameters: [String], principal: Principal,
    slot: Budgets.Slot?
  ) {
    self.api = api
    self.route = route
    self.head = head
    self.body = body
    self.parameters = parameters
    self.principal = principal
    self.slot = slot
  }

  var policy: Policy { api.settings.policy }
  var useCases: UseCases { if case .customer = principal { api.forCustomers } else { api.forStaff } }
  var actor: Actor { principal.actor }
  /// The `{id}` of the path.
  var id: String { parameters[0] }

  var applicant: Applicant {
    guard case .customer(let applicant) = principal else { preconditionFailure("not a customer's route") }
    return applicant
  }

  var staffMember: StaffMember {
    guard case .staff(let member) = principal else { preconditionFailure("not a staff route") }
    return member
  }

  /// The body as a JSON object. No body at all reads as an empty one.
  func form() async throws -> Form {
    let limits = policy.limits
    let bytes = try await body.collect(limit: limits.jsonBytes) {
      try slot?.pay(forWeight: $0, within: limits)
    }
    try await slot?.awaitTurn(on: useCases.loop)
    guard !bytes.isEmpty else { return Form([:]) }
    let census = JSON.Census(of: bytes)
    guard census.values <= limits.jsonValues else {
      throw Refusal.tooManyValues(limit: limits.jsonValues)
    }
    try slot?.pay(forWeight: census.weight, within: limits)
    let json: JSON
    do {
      // Some Windows tools put a byte order mark before UTF-8.
      let content = bytes.dropFirst(bytes.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0)
      json = try JSON(received: content, maximumDepth: limits.jsonDepth)
    } catch {
      guard !error.isTooDeep else {
        throw Refusal.nestedTooDeep(limit: limits.jsonDepth)
      }
      throw Refusal.bodyNotJSON(fault: "\(error)")
    }
    guard json.members != nil else { throw Refusal.bodyNotAnObject }
    return Form(json)
  }

  /// The route's query parameters, as text. One that is empty reads as absent.
  func query() -> Form {
    Form(.object(route.query.map { JSON.Member($0, head.query($0).flatMap { $0.isEmpty ? nil : $0 }.json) }))
  }

  /// The request's `Idempotency-Key`, if it has one. `request` is what must be the same in a repeat.
  func idempotencyKey(_ request: JSON) throws -> IdempotencyKey? {
    try idempotencyHeader().map {
      IdempotencyKey(key: $0, caller: principal.actor.description, path: head.path, request: request.bytes)
    }
  }

  func idempotencyHeader() throws -> String? {
    guard let key = head.headers["idempotency-key"] else { return nil }
    guard (1...255).contains(key.utf8.count) else {
      throw Refusal.malformedIdempotencyKey
    }
    return key
  }

  /// For a `POST` that takes no fields.
  func keyOfBody() async throws -> IdempotencyKey? { try await idempotencyKey(form().value) }
}

extension JSON {
  func asInstant() throws -> Timestamp {
    try string.flatMap(Timestamp.init).orInvalid("must be a time, such as 2026-01-31T23:00:00Z")
  }

  /// A number from a query.
  func asDigits(in range: ClosedRange<Int>) throws -> Int {
    try (integer ?? string.flatMap { Int(digits: $0) }).json.asInteger(in: range)
  }
}
