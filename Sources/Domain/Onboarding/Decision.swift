import Basics
import JSON

/// What an agent, or the bank's policy, decided about a case.
package struct Decision: Sendable, Equatable {
  package enum Kind: String, CaseIterable, Sendable, JSONValue {
    case approve, reject, resubmit
  }

  /// The four-eyes step: a supervisor confirms or refuses an approval or a rejection.
  package struct Confirmation: Sendable, Equatable {
    package let isGiven: Bool
    package let reason: String?
    package let author: String
    package let time: Timestamp
    package internal(set) var version = 0

    /// What its audit entry vouches for.
    package var content: JSON { ["confirm": isGiven, "reason": reason] }
  }

  package let kind: Kind
  /// Free text that only staff see.
  package let reason: String
  /// A code from the bank's list.
  package let customerReason: String?
  /// Those that the customer must redo.
  package let steps: [StepName]
  /// The `sub` of a member of staff; nil for an automatic approval.
  package let author: String?
  package let time: Timestamp
  /// The session's version and round once it was recorded.
  package internal(set) var version = 0
  package internal(set) var round = 0
  package internal(set) var confirmation: Confirmation?
  package internal(set) var hasLapsed = false

  /// What its audit entry vouches for.
  package var content: JSON {
    [
      "decision": kind, "reason": reason, "customer_reason": customerReason,
      "steps": steps.isEmpty ? nil : steps,
    ]
  }

  var event: SessionEvent { .decided(kind, customerReason: customerReason, stepsToRedo: steps) }

  var needsConfirmation: Bool { kind != .resubmit && author != nil && confirmation == nil }
}

/// Reading a decision from a request's body.
extension Decision {
  fileprivate static let longestReason = 2000

  package init(_ form: Form, by author: String, policy: Policy, at now: Timestamp) throws(Refusal) {
    let kind = form.required("decision") { try $0.asChoice(Kind.self) }
    let reason = form.required("reason") {
      try TypedText.lines($0, limit: Self.longestReason).orInvalid("must not be empty")
    }
    let code = form.optional("customer_reason") { value in
      guard kind != .approve else { throw Form.Invalid("is not for an approval") }
      let codes = policy.customerReasons.codes
      return try codes.first { $0 == value.string }.orInvalid(
        "must be one of \(codes.joined(separator: ", "))")
    }
    let steps = form.optional("steps") { try $0.asList { try $0.asChoice(StepName.self) } } ?? []
    if kind == .resubmit, steps.isEmpty, form.problems.allSatisfy({ $0.field != "steps" }) {
      form.refuse("steps", "must name the steps to redo")
    }
    if let kind, kind != .resubmit, !steps.isEmpty { form.refuse("steps", "is only for a resubmission") }
    try form.check(refusingUnknownFields: true)
    self.init(
      kind: kind!, reason: reason!, customerReason: kind == .approve ? nil : code ?? CustomerReasons.general,
      steps: StepName.allCases.filter(steps.contains), author: author, time: now)
  }
}

extension Decision.Confirmation {
  package init(_ form: Form, by author: String, at now: Timestamp) throws(Refusal) {
    let isGiven = form.required("confirm") { try $0.asBool() }
    let reason = form.optional("reason") { try TypedText.lines($0, limit: Decision.longestReason) } ?? nil
    try form.check(refusingUnknownFields: true)
    self.init(isGiven: isGiven!, reason: reason, author: author, time: now)
  }
}

/// A decision in the session's stored record.
extension Decision {
  var record: JSON {
    [
      "content": content, "by": author, "at": time.milliseconds, "version": version, "round": round,
      "lapsed": hasLapsed ? true : nil,
      "confirmation": confirmation.map {
        ["content": $0.content, "by": $0.author, "at": $0.time.milliseconds, "version": $0.version] as JSON
      },
    ]
  }

  init(record: JSON) throws {
    let content = record["content"]
    let answer = record["confirmation"]
    try self.init(
      kind: content["decision"].asChoice(Kind.self), reason: content["reason"].asString(),
      customerReason: content["customer_reason"].string,
      steps: content["steps"].asListIfAny { try $0.asChoice(StepName.self) }, author: record["by"].string,
      time: record["at"].asTime(), version: record["version"].asCount(), round: record["round"].asCount())
    hasLapsed = record["lapsed"].bool ?? false
    guard !answer.isNull else { return }
    confirmation = try Confirmation(
      isGiven: answer["content"]["confirm"].asBool(), reason: answer["content"]["reason"].string,
      author: answer["by"].asString(), time: answer["at"].asTime(), version: answer["version"].asCount())
  }
}
