import Basics
import HTTP
import JSON
import Onboarding
import Store

/// A request that has passed the gate, with what its handler needs.
struct Call {
  let api: API
  let route: Route
  let head: Head
  let body: RequestBody
  /// The path's `{...}` segments, in order.
  let parameters: [String]
  let principal: Principal
  /// Nil for a caller that has no budget.
  let slot: Budgets.Slot?

  var policy: Policy { api.settings.policy }
  var lane: Store.Lane { if case .customer = principal { api.customerLane } else { api.lane } }
  var sessions: Sessions { lane.sessions }
  var uploads: Uploads { lane.uploads }

  var applicant: Applicant {
    guard case .customer(let applicant) = principal else { preconditionFailure("not a customer's route") }
    return applicant
  }

  var staffMember: StaffMember {
    guard case .staff(let member) = principal else { preconditionFailure("not a staff route") }
    return member
  }

  /// The customer's own session, or for any other caller the one that the path names.
  func sessionIfAny() async throws -> StoredSession? {
    guard case .customer(let applicant) = principal else {
      return parameters[0].isIdentifier() ? try await sessions.find(parameters[0]) : nil
    }
    guard let stored = try await sessions.find(applicant.sessionID) else { return nil }
    // An erased session no longer knows its owner, and holds nothing of theirs.
    guard stored.session.owner.isExactly(applicant.subject) || stored.session.status == .erased else {
      throw Refusal(.userMismatch, "The session belongs to another user.")
    }
    return stored
  }

  /// The same for a customer's request that goes on to `Sessions.change`, and does nothing else with it.
  func sessionToChange() async throws -> StoredSession? {
    if let known = sessions.recall(applicant.sessionID), known.session.owner.isExactly(applicant.subject) {
      return known
    }
    return try await sessionIfAny()
  }

  func session() async throws -> StoredSession { try await sessionIfAny().existing() }

  /// A case is a session that has been submitted.
  func submittedSession() async throws -> StoredSession {
    guard let stored = try await sessionIfAny(), stored.session.submittedAt != nil else {
      throw Refusal(.notFound, "There is no such case.")
    }
    return stored
  }

  /// The body as a JSON object. No body at all reads as an empty one.
  func form() async throws -> Form {
    let limits = policy.limits
    let bytes = try await body.collect(limit: limits.jsonBytes) {
      try slot?.pay(forWeight: $0, within: limits)
    }
    try await slot?.awaitTurn(on: lane.loop)
    guard !bytes.isEmpty else { return Form([:]) }
    let census = JSON.Census(of: bytes)
    guard census.values <= limits.jsonValues else {
      throw Refusal(.tooLarge, "The body holds over \(limits.jsonValues) values.")
    }
    try slot?.pay(forWeight: census.weight, within: limits)
    let json: JSON
    do {
      // Some Windows tools put a byte order mark before UTF-8.
      let content = bytes.dropFirst(bytes.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0)
      json = try JSON(received: content, maximumDepth: limits.jsonDepth)
    } catch {
      guard !error.isTooDeep else {
        throw Refusal(.tooLarge, "The body is nested over \(limits.jsonDepth) levels deep.")
      }
      throw Refusal(.malformed, field: "body", "is not JSON: \(error)")
    }
    guard json.members != nil else { throw Refusal(.invalid, field: "body", "must be a JSON object") }
    return Form(json)
  }

  /// The route's query parameters, as text. One that is empty reads as absent.
  func query() -> Form {
    Form(.object(route.query.map { JSON.Member($0, head.query($0).flatMap { $0.isEmpty ? nil : $0 }.json) }))
  }

  /// The request's `Idempotency-Key`, if it has one. `request` is what must be the same in a repeat.
  func once(_ request: JSON) throws -> Idempotency? {
    guard let key = head.headers["idempotency-key"] else { return nil }
    guard (1...255).contains(key.utf8.count) else {
      throw Refusal(.malformed, field: "Idempotency-Key", "must be 1 to 255 characters")
    }
    return Idempotency(key: key, caller: principal.actor.description, path: head.path, request: request.bytes)
  }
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

extension StoredSession? {
  /// Asked late, because a bad body is refused before a missing session is.
  func existing() throws -> StoredSession {
    guard let self else { throw Refusal(.notFound, "There is no such session.") }
    return self
  }
}
