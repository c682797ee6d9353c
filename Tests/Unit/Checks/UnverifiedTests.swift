import Checks
import JSON
import Onboarding
import Testing

/// What was not checked is flagged, and is checked later.
struct UnverifiedTests {
  private let away = SubmittedPictures(otherwise: .unavailable)

  private func clearPictures() throws -> SubmittedPictures {
    var pictures = SubmittedPictures(otherwise: .failed)
    pictures.models = ["faces": "model"]
    pictures.results[.document] = [try look(face()), try look()]
    return pictures
  }

  @Test(arguments: [(["a", "b"], "not_read"), (["a"], "side_missing"), (["a", "a"], "side_missing")])
  func aCardThatNothingReadIsNeverLowWhateverThePoints(sides: [String], code: String) throws {
    var policy = CheckPolicy()
    policy[pointsOf: .card].notRun = 0
    policy[pointsOf: .card].review = 0
    policy.automaticProducts = ["CARD"]
    policy.requiredChecks = []
    var customer = try Customer.withCard(sides: sides)
    let risk = try customer.check(by: Assessor(policy: policy), pictures: clearPictures()).risk
    #expect(customer.flagged == ["card \(code)"])
    #expect(risk.level == .standard && risk.factors.last?.name == "unverified")
    #expect(!policy.approvesAutomatically(customer.session))
  }

  @Test func onlyWhatTheProductCallsForIsFlagged() throws {
    let foreigner = Customer.identity.with(["nationality": "FR"])
    var basic = try Customer("BASIC")
    try basic.record(.identity, foreigner)
    try basic.submit()
    var unlisted = basic
    let found = try basic.check()
    #expect(found.findings.filter { $0.result == .notRun }.map(\.name) == [.mrz, .document, .chip, .device])
    #expect(basic.flagged == [] && found.risk.level == .low)
    try unlisted.check(by: Assessor(.none))
    #expect(unlisted.flagged == ["sanctions no_list"])

    var passport = try Customer.withCard(foreigner)
    try passport.check(pictures: clearPictures())
    #expect(passport.flagged == ["mrz not_sent", "document expiry_unknown"])
  }

  @Test func aCheckThatTheRecordLacksIsFlagged() throws {
    var customer = try Customer.withCard()
    #expect(customer.flagged == [])
    try customer.apply { session, _ in session.completeChecks(Customer.assessment()) }
    #expect(customer.session.flags.map(\.name) == [.document, .card, .duplicate, .documentPicture])
  }

  @Test func aWorseResultAfterTheApprovalReachesStaffAndTheFeed() throws {
    var pictured = try PicturedCase()
    try pictured.film([nil, nil, nil, nil])
    var customer = pictured.customer
    try customer.check(pictures: away)
    try customer.settle(.approve)
    #expect(customer.session.recheck == .worker)
    #expect(try customer.recheck(pictures: away) == nil)

    let act = try #require(try customer.recheck(pictures: pictured.pictures))
    #expect(act.type == "checks.worsened" && act.data["status"] == Session.Status.approved.json)
    #expect(customer.flagged.contains("liveness no_turn") && customer.session.needsAttention)
    #expect(customer.session.recheck == nil)
    #expect(customer.status { try $0.apply { session, _ in try session.acknowledge(seen: 1) } } == 409)
    try customer.apply { session, _ in try session.acknowledge(seen: session.version) }
    #expect(!customer.session.needsAttention && customer.flagged.contains("liveness no_turn"))
  }

  @Test func aWorseResultVoidsAWaitingDecisionAndABetterOneDoesNot() throws {
    let honest = try PicturedCase()
    var still = honest
    try still.film([nil, nil, nil, nil])
    var better = honest.customer
    try better.check(pictures: away)
    try better.decide(.approve)
    var worse = better
    #expect(try better.recheck(pictures: honest.pictures)?.type == "checks.updated")
    #expect(better.session.pendingDecision != nil)
    try worse.recheck(pictures: still.pictures)
    #expect(worse.session.pendingDecision == nil)
  }

  @Test func aLaterRunNeverSoftensAVerdictOrTakesOneAway() throws {
    let honest = try PicturedCase()
    var wrong = honest
    try wrong.film([.left, .left, .left, .left])
    var customer = honest.customer
    let first = try customer.check(pictures: wrong.pictures)
    var crashed = SubmittedPictures(otherwise: .failed)
    crashed.models = honest.pictures.models
    for pictures in [honest.pictures, crashed, away] {
      #expect(try customer.recheck(pictures: pictures) == nil)
    }
    #expect(customer.session.assessment?.findings == first.findings)
  }

  @Test func aPictureThatKeepsFailingIsGivenUpWhileTheFacesWaitForModels() throws {
    var crashed = SubmittedPictures(otherwise: .failed)
    crashed.models = ["mrz": "model"]
    var customer = try PicturedCase().customer
    try customer.check(pictures: crashed)
    #expect(customer.session.recheck(retryingFailures: true) == .worker)
    #expect(customer.session.recheck(retryingFailures: false) == .models)
  }

  @Test func anAccountApprovedWithNoListIsScreenedByTheFirst() throws {
    var customer = try Customer.withCard()
    try customer.check(by: Assessor(.none))
    try customer.settle(.approve)
    #expect(try customer.screen(by: Assessor(.strangers))?.type == "checks.updated")
    #expect(customer.session.assessment?.finding(.sanctions).verdict == "pass clear")
    #expect(try customer.screen(by: Assessor(.withListed)) == nil && !customer.session.needsAttention)
  }

  @Test func anApprovedAccountThatLostItsSubmissionIsFlaggedUntilTwoPeopleDecideAgain() throws {
    var customer = try Customer.withCard()
    try customer.check()
    try customer.settle(.approve)
    try customer.restore(from: Customer("CARD").session)
    try customer.recheck()
    #expect(customer.flagged.contains("sanctions no_identity") && customer.session.needsAttention)

    for abandons in [true, false] {
      try customer.apply { try $0.reopen(policy: $1.policy, at: $1.now) }
      #expect(customer.session.customerReason == "submission_lost")
      try customer.record(.identity, Customer.cardIdentity)
      guard abandons else { break }
      try customer.cancel()
      #expect(customer.session.status == .approved && customer.session.retention.reason == nil)
    }
    try customer.record(.document, ["front": customer.upload()])
    try customer.submit()
    try customer.check()
    #expect(try customer.apply { $0.approveAutomatically(reason: "r", at: $1.now) } == nil)
    try customer.settle(.approve)
    #expect(customer.session.status == .approved && !customer.session.awaitsLostSubmission)
  }
}
