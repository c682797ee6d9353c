import Basics
import Checks
import JSON
import Onboarding
import Testing

/// One session, driven through every act in a random order. What it must keep is tracked here, apart from its rules.
private struct Life {
  enum Move: CaseIterable {
    case fillIn, replaceDocument, submit, check, recheck, sendBack, approve, reject, confirm, decline, cancel
    case withdraw, end, retract, hold, release, changeList, wait, purge, backUp, restore, comeBack
  }

  static let assessors = try! Assessor.Lists.allCases.map { (lists: $0, assessor: try Assessor($0)) }

  var random: Seeded
  var customer: Customer
  var backup: Session
  var inForce = assessors[0]
  /// It has had a hit, a failed check or a decision, last at this time.
  var lastFinding: Timestamp?
  var isHeld = false
  var wasApproved = false
  /// The steps and files that were there at some time under a hold, since the last restore.
  var seenUnderHold = Set<String>()
  var types = Set<String>()

  var session: Session { customer.session }

  init(seed: Int) throws {
    random = Seeded(UInt64(seed))
    customer = try Customer("CARD")
    backup = customer.session
  }

  /// Most acts are refused in most states, so the usual way forward is favoured.
  mutating func nextMove() -> Move {
    let usual: [Move] =
      switch session.status {
      case .inProgress, .needsResubmission: [.fillIn, .submit]
      case .submitted: [.check]
      case .inReview: [.approve, .approve, .reject, .sendBack, .confirm, .confirm]
      default: [.end, .wait, .purge, .changeList, .restore, .comeBack]
      }
    return (Bool.random(using: &random) ? usual : Move.allCases).randomElement(using: &random)!
  }

  mutating func play(_ move: Move) throws {
    let count = customer.acts.count
    do { try perform(move) } catch is Refusal {}
    for act in customer.acts[count...] {
      types.insert(act.type)
      if act.type == "hold.placed" || act.type == "hold.released" { isHeld = act.type == "hold.placed" }
      let hasFailure = (act.data["checks"].members ?? []).contains { $0.value.string == "fail" }
      if hasFailure || act.type == "case.decided" { lastFinding = customer.now }
    }
    wasApproved = (wasApproved || session.status == .approved) && session.status != .rejected
  }

  private mutating func perform(_ move: Move) throws {
    switch move {
    case .fillIn:
      let identities = [Customer.cardIdentity, Assessor.listedIdentity]
      try customer.record(.identity, identities.randomElement(using: &random)!)
      if customer.pending.contains(.document) { try customer.record(.document, ["front": customer.upload()]) }
    case .replaceDocument:
      let old = session.step(.document)?.uploads ?? []
      try customer.record(.document, ["front": customer.upload()])
      for id in old { try customer.apply { try $0.removeEvidence(id: id, policy: $1.policy) } }
    case .submit: try customer.submit()
    case .check: try customer.check(by: inForce.assessor)
    case .recheck: if session.recheck == .nothing { try customer.recheck(by: inForce.assessor) }
    case .sendBack: try customer.decide(.resubmit, steps: [.identity])
    case .approve: try customer.decide(.approve)
    case .reject: try customer.decide(.reject)
    case .confirm: try customer.confirm()
    case .decline: try customer.confirm(false)
    case .cancel: try customer.cancel()
    case .withdraw: try customer.apply { $0.withdrawConsent(at: $1.now) }
    case .end:
      let date = CalendarDate(
        inUTC: customer.now - .days([0, 1, 400, 20_000].randomElement(using: &random)!))
      try customer.apply { try $0.endRelationship(on: date, at: $1.now) }
    case .retract: try customer.apply { try $0.retractRelationshipEnd(at: $1.now) }
    case .hold: try customer.apply { try $0.placeHold(at: $1.now) }
    case .release: try customer.apply { $0.releaseHold(at: $1.now) }
    case .changeList:
      inForce = Self.assessors.dropFirst().randomElement(using: &random)!
      try customer.screen(by: inForce.assessor)
    case .wait:
      customer.now = customer.now + .days([1, 31, 3000, 3700].randomElement(using: &random)!)
      try customer.apply { $0.expire(at: $1.now) }
    case .purge: try customer.apply { $0.erase(in: "prg_1", policy: $1.policy.retention, at: $1.now) }
    case .backUp: backup = session
    case .restore:
      guard backup.version < session.version else { return }
      try customer.restore(from: backup)
      seenUnderHold = []
    case .comeBack: try customer.apply { try $0.reopen(policy: $1.policy, at: $1.now) }
    }
  }

  var contents: Set<String> {
    Set(
      (session.steps + session.supersededSteps).map { "step \($0.version)" } + session.keptEvidence.map(\.id))
  }
}

struct LifeTests {
  @Test func noOrderOfActsLeavesAnAccountUnscreenedOrErasesARecordEarly() throws {
    var types = Set<String>()
    for seed in 0..<150 {
      var life = try Life(seed: seed)
      for _ in 0..<60 where life.session.status != .erased {
        let before = life
        let move = life.nextMove()
        try life.play(move)
        let trail = Comment(rawValue: "seed \(seed): \(life.customer.acts.suffix(12).map(\.type))")
        try requireScreenedOrFlagged(life, trail)
        try requireKept(life, after: before, trail)
        if life.isHeld { life.seenUnderHold.formUnion(life.contents) }
      }
      #expect(try Session(record: JSON(parsing: life.session.record.bytes)) == life.session)
      types.formUnion(life.types)
    }
    // The test means something only if the walks reach the rare acts.
    let rare: Set = [
      "session.erased", "sanctions.hit", "checks.updated", "relationship.ended", "relationship.resumed",
      "session.restored", "session.reopened", "session.reopening_ended", "upload.deleted", "session.expired",
    ]
    #expect(rare.subtracting(types) == [])
  }

  private func requireScreenedOrFlagged(_ life: Life, _ trail: Comment) throws {
    let session = life.session
    guard session.status == .approved, session.retention.reason != .relationshipEnded,
      !session.flags.contains(where: { $0.name == .sanctions })
    else { return }
    let identity = try #require(life.customer.declared, trail)
    let isListed = life.inForce.lists == .withListed && identity["family_name"].string == "Fictivi"
    try #require(life.inForce.lists != .none && !isListed, trail)
  }

  private func requireKept(_ life: Life, after before: Life, _ trail: Comment) throws {
    guard life.session.status == .erased else {
      return try #require(life.seenUnderHold.isSubset(of: life.contents), trail)
    }
    try #require(!before.isHeld, trail)
    try #require(!before.wasApproved || before.session.retention.reason == .relationshipEnded, trail)
    // A hit on an open account may come on a day that the core system later gives as after its end.
    let since = before.wasApproved ? before.session.decisions.last?.time : before.lastFinding
    if let since { try #require(since.adding(years: 10) <= life.customer.now, trail) }
  }
}
