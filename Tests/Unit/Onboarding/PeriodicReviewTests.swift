import AuditLog
import Basics
import JSON
import Testing

@testable import Onboarding

struct PeriodicReviewTests {
  private let policy = ReviewPolicy()

  private func approved(_ draft: Session, points: Int = 0, expiry: String? = nil, at now: Timestamp = .noon)
    -> Session
  {
    var session = draft
    let document = Finding(.document, .pass, .valid, reason: "", details: ["expiry_date": expiry])
    let risk = Risk([Risk.Factor("product", cause: "BASIC", points: points)])
    session.submittedAt = now
    session.assessments = [Assessment([document], risk: risk, basis: [:], at: now)]
    _ = session.statusChanged(.confirmed(.approve), to: .approved)
    return session
  }

  private func account(points: Int = 0, expiry: String? = nil) throws -> Session {
    try approved(Customer("BASIC").session, points: points, expiry: expiry)
  }

  private func review(of account: Session?, by login: String = "user-1") throws -> Session {
    let applicant = Applicant(
      subject: login, sessionID: "ksn_2", productCode: "BASIC", riskContext: .null, reviewedCase: "ksn_1")
    return try Session.open(
      for: applicant, SessionRequest(Form([:])), reviewing: account, policy: Customer.policy, at: .noon
    ).0
  }

  @Test(arguments: [(0, 1825), (30, 1095), (60, 365), (90, 365)])
  func theRiskSetsThePeriod(points: Int, days: Int) throws {
    #expect(try account(points: points).reviewDate(under: policy)?.time == .noon + .days(days))
  }

  @Test func anEarlierExpiryComesFirstAndFallsDueOnce() throws {
    let expiry = CalendarDate(inUTC: .noon + .days(100))
    var account = try account(expiry: expiry.description)
    #expect(account.markReviewDue(under: policy, at: .noon + .days(98)) == nil)
    #expect(account.markReviewDue(under: policy, at: expiry.startInUTC)?.type == "review.due")
    #expect(account.markReviewDue(under: policy, at: .noon + .days(9000)) == nil)
    #expect(account.reviewDate(under: policy)?.reason == .documentExpiry)
    #expect(try Session(record: account.record) == account)
  }

  @Test func aRelationshipThatHasEndedIsNeverDue() throws {
    var account = try account()
    _ = try account.endRelationship(on: nil, at: .noon)
    #expect(account.markReviewDue(under: policy, at: .noon + .days(9000)) == nil)
    #expect(account.queueItems.isEmpty)
    #expect(throws: Refusal.noCaseToReview) { try review(of: account) }
  }

  @Test func onlyItsOwnerReviewsAnAccount() throws {
    #expect(throws: Refusal.noCaseToReview) { try review(of: account(), by: "user-2") }
    #expect(throws: Refusal.noCaseToReview) { try review(of: Customer("BASIC").session) }
    #expect(throws: Refusal.noCaseToReview) { try review(of: nil) }
  }

  @Test func anApprovalSetsTheNextDateUntilItIsTakenBack() throws {
    var account = try account()
    let later = Timestamp.noon + .days(2000)
    _ = account.markReviewDue(under: policy, at: later)
    var review = try approved(review(of: account), points: 60, at: later)
    #expect(review.reviewDate(under: policy) == nil)
    #expect(account.takeOutcome(of: review)?.type == "review.completed")
    #expect(account.takeOutcome(of: review) == nil)
    #expect(account.reviewDate(under: policy)?.time == later + .days(365))
    #expect(try Session(record: account.record) == account && Session(record: review.record) == review)

    review.status = .inReview
    #expect(account.takeOutcome(of: review)?.type == "review.withdrawn")
    #expect(account.markReviewDue(under: policy, at: later) != nil)
  }

  @Test func aReviewsRiskThatRisesLaterBringsTheDateForward() throws {
    var account = try account()
    var review = try approved(review(of: account))
    _ = account.takeOutcome(of: review)
    _ = review.noteReport(of: review)
    #expect(!review.queueItems.map(\.queue).contains(.reviewsToReport))

    review = approved(review, points: 60)
    #expect(review.queueItems.map(\.queue).contains(.reviewsToReport))
    #expect(account.takeOutcome(of: review)?.entry.isInFeed == false)
    #expect(account.takeOutcome(of: review) == nil)
    #expect(account.reviewDate(under: policy)?.time == .noon + .days(365))
    #expect(review.noteReport(of: review) != nil)
    #expect(try Session(record: review.record) == review)
  }

  @Test(arguments: [("ZX481526", ReviewDate.Reason.documentExpiry), ("ZX999999", .risk)])
  func aDocumentKeepsItsExpiryUntilItIsReplaced(number: String, reason: ReviewDate.Reason) throws {
    var account = try account(expiry: CalendarDate(inUTC: .noon + .days(100)).description)
    account.document = DeclaredDocument(type: .passport, number: "ZX481526")
    var review = try approved(review(of: account))
    review.document = DeclaredDocument(type: .passport, number: number)
    _ = account.takeOutcome(of: review)
    #expect(account.reviewDate(under: policy)?.reason == reason)
    #expect(try Session(record: account.record) == account)
  }

  @Test func onlyAnApprovedSelfieIsTheFirst() throws {
    var customer = try Customer()
    try customer.recordEveryStep()
    var account = approved(customer.session)
    #expect(account.approvedSelfie != nil)
    for status in [Session.Status.inReview, .needsResubmission, .rejected] {
      account.status = status
      #expect(account.approvedSelfie == nil)
    }
  }

  @Test func aCaseOfTheFirstReleaseIsScheduledOnce() throws {
    var account = try account()
    account.round = 1
    account.reviewSchedule = ReviewSchedule()
    #expect(account.queueItems.isEmpty && account.reviewDate(under: policy) != nil)
    #expect(account.correct(at: .noon)?.entry.isInFeed == false)
    #expect(account.correct(at: .noon) == nil)
    #expect(account.queueItems.count == 1)
  }

  @Test func anExpiredDocumentsDatesAreNotOffered() throws {
    let previous: JSON = ["given_name": "Amel", "document_expiry_date": "2001-01-01"]
    let offered = try review(of: account()).prefill(
      .identity, from: previous, today: CalendarDate(inUTC: .noon))
    #expect(offered == ["given_name": "Amel"])
  }
}
