import Basics
import JSON

/// The customer behind a token. It is a class so that all the requests under one token share it.
package final class Applicant: Sendable {
  package let subject: String
  package let sessionID: String
  package let productCode: String?
  package let riskContext: JSON
  package let tokenExpiry: Timestamp?
  /// The approved case that the session is to review.
  package let reviewedCase: String?
  package let bankReferences: BankReferences

  package init(
    subject: String, sessionID: String, productCode: String?, riskContext: JSON,
    tokenExpiry: Timestamp? = nil,
    reviewedCase: String? = nil, bankReferences: BankReferences = BankReferences()
  ) {
    self.tokenExpiry = tokenExpiry
    self.subject = subject
    self.sessionID = sessionID
    self.productCode = productCode
    self.riskContext = riskContext
    self.reviewedCase = reviewedCase
    self.bankReferences = bankReferences
  }
}

/// The request body that opens or resumes a session. Unknown fields are ignored, since an SDK may be newer than the
/// appliance.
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
  /// `account` is the first case of the account that the token names for a review, if there is such a case.
  package static func open(
    for applicant: Applicant, _ request: SessionRequest, reviewing account: Session? = nil, policy: Policy,
    at now: Timestamp
  )
    throws(Refusal) -> (Session, Act)
  {
    guard let code = applicant.productCode, let product = policy.products[code] else {
      throw Refusal.unknownProduct(offered: policy.products.keys.sorted())
    }
    var session = Session(
      id: applicant.sessionID, owner: applicant.subject, productCode: code, product: product, openedAt: now,
      expiresAt: now + policy.draftLifetime, locale: policy.defaultLocale)
    if applicant.reviewedCase != nil {
      session.reviewOrigin = try origin(ofReviewing: account, for: applicant)
      // Otherwise whoever holds her login could pass the review, with no face compared.
      guard product.steps.contains(.selfie) || account?.product.steps.contains(.selfie) != true else {
        throw Refusal.reviewNeedsSelfie
      }
    }
    try session.take(request, from: applicant, policy: policy)
    var act = session.statusChanged(.opened, to: .inProgress)
    act.attested = applicant.subject.bytes
    return (session, act)
  }

  package mutating func resume(for applicant: Applicant, _ request: SessionRequest, policy: Policy)
    throws(Refusal)
    -> Act?
  {
    // An application that was opened under this id would otherwise be taken for the review.
    guard applicant.reviewedCase == nil || reviewOrigin != nil else { throw Refusal.noCaseToReview }
    guard status.isDraft else { return nil }
    let before = self
    try take(request, from: applicant, policy: policy)
    guard self != before else { return nil }
    try requireRoomForChange(policy)
    return changed(.resumed(locale: locale, warnings: warnings))
  }

  package mutating func submit(by applicant: Applicant, at now: Timestamp) throws(Refusal) -> Act? {
    guard ![.submitted, .inReview, .approved, .rejected].contains(status) else { return nil }
    try requireDraft()
    try requireEveryStep()
    try requireAttestationIfDemanded()
    take(claimsOf: applicant)
    submittedAt = now
    round = round + 1
    challenges = []
    var act = statusChanged(.submitted, to: .submitted)
    // Her receipt is this entry, and so proves which agreement she submitted.
    act.change.agreementHash = step(.agreement)?.contentHash.hex
    return act
  }

  func requireEveryStep() throws(Refusal) {
    let missing = product.steps.filter { state(of: $0) == .pending }
    guard missing.isEmpty else { throw Refusal.stepsMissing(steps: missing) }
  }

  package mutating func cancel(at now: Timestamp) throws(Refusal) -> Act? {
    guard status != .cancelled else { return nil }
    try requireDraft()
    var act = abandoned(.cancelled, as: .cancelled, at: now)
    // This entry is in the customer's own copy, and the clock would tell her of a hold.
    act.change.retention = nil
    return act
  }

  package func isOverdue(at now: Timestamp) -> Bool { status.isDraft && expiresAt <= now }

  package mutating func expire(at now: Timestamp) -> Act? {
    isOverdue(at: now) ? abandoned(.expired, as: .expired, at: now) : nil
  }

  private mutating func abandoned(_ event: SessionEvent, as status: Status, at now: Timestamp) -> Act {
    if isReopenedAccount { return returnToStaff(at: now) }
    return hasLostSubmission ? endReopening() : close(event, as: status, at: now)
  }

  private mutating func take(_ request: SessionRequest, from applicant: Applicant, policy: Policy)
    throws(Refusal)
  {
    let reported = request.device
    guard !reported.wasRooted || policy.rootedDevices == .review else {
      throw Refusal.deviceBlocked
    }
    if let tag = request.locale {
      let offered = policy.locale(matching: tag)
      locale = offered ?? policy.defaultLocale
      localeFellBack = offered == nil
    }
    device = Device(
      platform: reported.platform ?? device.platform, osVersion: reported.osVersion ?? device.osVersion,
      hasNFC: reported.hasNFC ?? device.hasNFC, wasRooted: reported.wasRooted || device.wasRooted,
      fingerprint: consentVersion == nil ? nil : reported.fingerprint ?? device.fingerprint)
    take(claimsOf: applicant)
  }

  /// A token with no references, such as a renewed one, leaves those that the session has.
  private mutating func take(claimsOf applicant: Applicant) {
    take(riskContext: applicant.riskContext)
    if !applicant.bankReferences.isEmpty { bankReferences = applicant.bankReferences }
  }

  package func requireDraft() throws(Refusal) {
    guard status.isDraft else {
      throw Refusal.notADraft(status: status)
    }
  }

  /// Nothing personal is taken before consent, or after submission.
  package func requireConsentedDraft() throws(Refusal) {
    try requireDraft()
    guard consentVersion != nil else {
      throw Refusal.consentMissing
    }
  }

  /// Limits the number of changes. Submitting and cancelling skip this, so a session at its limit can still be
  /// ended.
  func requireRoomForChange(_ policy: Policy) throws(Refusal) {
    guard version < policy.limits.changesPerSession else {
      throw Refusal.tooManyChanges(limit: policy.limits.changesPerSession)
    }
  }

  /// Every rule that changes the session ends here, so that each version has one audit entry.
  mutating func changed(_ event: SessionEvent) -> Act {
    version += 1
    var change = CaseChange(event, version: version)
    change.reviewedCase = reviewedCase
    return Act(change: change)
  }

  mutating func statusChanged(_ event: SessionEvent, to status: Status) -> Act {
    if status != self.status, [.approved, .rejected, .cancelled, .expired].contains(status) { leaveDesks() }
    self.status = status
    if status == .approved { reviewSchedule.isStarted = true }
    var act = changed(event)
    act.change.transition = caseStatus
    return act
  }

  var caseStatus: CaseStatus { CaseStatus(status, productCode: productCode) }
}
