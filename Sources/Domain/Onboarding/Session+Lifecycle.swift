import Basics
import JSON

/// The customer behind a token.
package struct Applicant: Sendable {
  package let subject: String
  package let sessionID: String
  package let productCode: String?
  package let riskContext: JSON

  package init(subject: String, sessionID: String, productCode: String?, riskContext: JSON) {
    (self.subject, self.sessionID, self.productCode, self.riskContext) = (
      subject, sessionID, productCode, riskContext
    )
  }
}

/// The body that opens or resumes a session. Unknown fields are ignored, since an SDK may be newer than we are.
package struct SessionRequest: Sendable {
  let locale: String?
  let device: Device

  package init(_ form: Form) throws(Refusal) {
    locale = form.optional("locale") { try TypedText.line($0, limit: 64) } ?? nil
    let device = form.section("device")
    func text(_ name: String, limit: Int) -> String? {
      device.optional(name) { try TypedText.line($0, limit: limit) } ?? nil
    }
    self.device = Device(
      platform: text("platform", limit: 64), osVersion: text("os_version", limit: 128),
      hasNFC: device.optional("nfc") { try $0.asBool() },
      wasRooted: device.optional("rooted") { try $0.asBool() } ?? false,
      fingerprint: text("fingerprint", limit: 512))
    try form.check()
  }
}

/// Opening, resuming and ending. A rule that returns nil has changed nothing.
extension Session {
  package static func open(
    for applicant: Applicant, _ greeting: SessionRequest, policy: Policy, at now: Timestamp
  )
    throws(Refusal) -> (Session, Act)
  {
    guard let code = applicant.productCode, let product = policy.products[code] else {
      let offered = policy.products.keys.sorted().joined(separator: ", ")
      throw Refusal(.invalid, field: "product_code", "in the token must be one of \(offered)")
    }
    var session = Session(
      id: applicant.sessionID, owner: applicant.subject, productCode: code, product: product, openedAt: now,
      expiresAt: now + policy.draftLifetime, locale: policy.defaultLocale)
    try session.take(greeting, from: applicant, policy: policy)
    var act = session.statusChanged("session.opened", to: .inProgress)
    act.attested = applicant.subject.bytes
    return (session, act)
  }

  package mutating func resume(for applicant: Applicant, _ greeting: SessionRequest, policy: Policy)
    throws(Refusal)
    -> Act?
  {
    guard status.isDraft else { return nil }
    let before = self
    try take(greeting, from: applicant, policy: policy)
    guard self != before else { return nil }
    try requireRoomForChange(policy)
    return changed("session.resumed", ["locale": locale, "warnings": warnings])
  }

  package mutating func submit(by applicant: Applicant, at now: Timestamp) throws(Refusal) -> Act? {
    guard ![.submitted, .inReview, .approved, .rejected].contains(status) else { return nil }
    try requireDraft()
    let missing = product.steps.filter { state(of: $0) == .pending }.map(\.rawValue)
    guard missing.isEmpty else {
      let problems = missing.map { Form.Problem(field: $0, reason: "is not done") }
      throw Refusal(
        .stateConflict, "Steps are missing: \(missing.joined(separator: ", ")).", problems: problems)
    }
    take(riskContext: applicant.riskContext)
    (submittedAt, round, challenges) = (now, round + 1, [])
    return statusChanged("session.submitted", to: .submitted)
  }

  package mutating func cancel(at now: Timestamp) throws(Refusal) -> Act? {
    guard status != .cancelled else { return nil }
    try requireDraft()
    var act = abandoned("session.cancelled", as: .cancelled, at: now)
    // This entry is in the customer's own copy, and the clock would tell her of a hold.
    act.data["retention"] = .null
    return act
  }

  package func isOverdue(at now: Timestamp) -> Bool { status.isDraft && expiresAt <= now }

  package mutating func expire(at now: Timestamp) -> Act? {
    isOverdue(at: now) ? abandoned("session.expired", as: .expired, at: now) : nil
  }

  private mutating func abandoned(_ type: String, as status: Status, at now: Timestamp) -> Act {
    hasLostSubmission ? endReopening() : close(type, as: status, at: now)
  }

  private mutating func take(_ greeting: SessionRequest, from applicant: Applicant, policy: Policy)
    throws(Refusal)
  {
    let reported = greeting.device
    guard !reported.wasRooted || policy.rootedDevices == .review else {
      throw Refusal(.deviceBlocked, "The bank does not open accounts from a rooted or jailbroken device.")
    }
    if let tag = greeting.locale {
      let offered = policy.locale(matching: tag)
      (locale, localeFellBack) = (offered ?? policy.defaultLocale, offered == nil)
    }
    device = Device(
      platform: reported.platform ?? device.platform, osVersion: reported.osVersion ?? device.osVersion,
      hasNFC: reported.hasNFC ?? device.hasNFC, wasRooted: reported.wasRooted || device.wasRooted,
      fingerprint: consentVersion == nil ? nil : reported.fingerprint ?? device.fingerprint)
    take(riskContext: applicant.riskContext)
  }

  package func requireDraft() throws(Refusal) {
    guard status.isDraft else {
      throw Refusal(.stateConflict, "The session is \(status.rawValue), so no longer a draft.")
    }
  }

  /// Nothing personal is taken before consent, or after submission.
  package func requireConsentedDraft() throws(Refusal) {
    try requireDraft()
    guard consentVersion != nil else {
      throw Refusal(.stateConflict, "The consent step must be recorded first.")
    }
  }

  /// Submitting and cancelling do not ask, so a session at its limit can still be ended.
  func requireRoomForChange(_ policy: Policy) throws(Refusal) {
    guard version < policy.limits.changesPerSession else {
      throw Refusal(
        .tooLarge, "A session takes at most \(policy.limits.changesPerSession) changes; submit or cancel it.")
    }
  }

  mutating func changed(_ type: String, _ data: JSON) -> Act {
    version += 1
    return Act(type: type, data: data)
  }

  mutating func statusChanged(_ type: String, to status: Status) -> Act {
    self.status = status
    return changed(type, ["status": status, "product_code": productCode])
  }
}
