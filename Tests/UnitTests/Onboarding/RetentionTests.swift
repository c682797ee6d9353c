import Basics
import JSON
import Onboarding
import Testing

struct RetentionTests {
  private let policy = RetentionPolicy()

  private func day(_ count: Int) -> Timestamp { .noon + .days(count) }

  private func submitted() throws -> Session {
    var customer = try Customer("BASIC")
    try customer.record(.identity, Customer.identity)
    try customer.upload()
    try customer.submit()
    return customer.session
  }

  private func cancelled() throws -> Session {
    var customer = try Customer()
    try customer.cancel()
    return customer.session
  }

  private func fallsDue(_ session: Session, exactlyAt time: Timestamp) -> Bool {
    session.retention.isDue(under: policy, at: time)
      && !session.retention.isDue(under: policy, at: time - .milliseconds(1))
  }

  @Test func eachClockRunsForItsOwnTime() throws {
    var (withdrawn, ended) = (try submitted(), try submitted())
    #expect(!ended.retention.isDue(under: policy, at: day(30_000)))
    _ = withdrawn.withdrawConsent(at: day(3))
    _ = try ended.endRelationship(on: CalendarDate("2026-03-10"), at: .noon)
    #expect(fallsDue(try cancelled(), exactlyAt: day(30)))
    #expect(fallsDue(withdrawn, exactlyAt: day(3)) && withdrawn.status == .cancelled)
    #expect(fallsDue(ended, exactlyAt: Timestamp("2036-03-11T00:00:00Z")!))
  }

  @Test(arguments: [Session.Status.approved, .rejected])
  func withdrawalFromADecidedCaseIsOnlyNoted(status: Session.Status) throws {
    var session = try Session(record: submitted().record.with(["status": status]))
    let acts = [session.withdrawConsent(at: .noon), session.withdrawConsent(at: day(1))]
    #expect(acts.map { $0?.type } == ["consent.withdrawn", nil])
    #expect(session.status == status && session.retention.withdrawnAt == .noon)
    #expect(session.retention.reason == nil)
  }

  @Test func holdPutsTheEndOffByItsLength() throws {
    var session = try cancelled()
    _ = try session.placeHold(at: day(10))
    #expect(session.erase(in: "prg_1", policy: policy, at: day(100)) == nil)
    _ = session.releaseHold(at: day(110))
    #expect(fallsDue(session, exactlyAt: day(130)))
    #expect(try Session(record: session.record) == session)
    _ = session.withdrawConsent(at: day(111))
    #expect(fallsDue(session, exactlyAt: day(111)))
  }

  @Test func holdCountsOnlyFromTheClocksStart() throws {
    var session = try submitted()
    _ = try session.placeHold(at: .noon)
    _ = session.withdrawConsent(at: day(50))
    _ = session.releaseHold(at: day(60))
    #expect(fallsDue(session, exactlyAt: day(60)))
  }

  @Test func erasureLeavesNothingPersonal() throws {
    var session = try submitted()
    _ = session.withdrawConsent(at: .noon)
    let secrets = ["user-1", "ZX481526", "score", "sha256"]
    #expect(secrets.allSatisfy(session.record.pretty.contains))
    #expect(session.erase(in: "prg_1", policy: policy, at: .noon)?.type == "session.erased")
    #expect(!secrets.contains(where: session.record.pretty.contains))
    #expect(session.erase(in: "prg_2", policy: policy, at: day(1)) == nil)
    #expect(refusal { try session.placeHold(at: day(1)) }?.kind == .stateConflict)
  }

  @Test func restoreAppliesErasuresAndPrefersAHold() throws {
    var (held, erased) = (try cancelled(), try cancelled())
    _ = try held.placeHold(at: day(1))
    _ = erased.erase(in: "prg_1", policy: policy, at: day(40))
    func restored(logged: Session, givenUp: Session?) throws -> Session {
      var row = try Customer().session
      _ = row.restore(
        toVersion: logged.version, status: logged.status, retention: logged.retention,
        givenUp: givenUp?.retention)
      return row
    }
    #expect(try restored(logged: erased, givenUp: nil).status == .erased)
    #expect(try restored(logged: cancelled(), givenUp: erased).status == .erased)
    #expect(try restored(logged: cancelled(), givenUp: held).retention == held.retention)
    let disputed = try restored(logged: held, givenUp: erased)
    #expect(disputed.status == .cancelled && disputed.retention == held.retention)
    #expect(disputed.version == held.version + 1)
  }
}
