import Basics
import Dashboard
import Figures
import JSON
import Onboarding
import Records
import Testing

@Suite(.database) struct DashboardTests {
  let site: Appliance

  init() async throws { site = try await Appliance() }

  @Test func theBacklogPutsEachCaseInOnePile() async throws {
    try await site.newCase()
    try await site.newCase("EPARGNE").decide("approve")
    try await site.newCase().sendBack(.document)
    try await site.newCase().settle("reject")
    try await site.newCase(declaring: Samples.listedIdentity).settle()
    _ = try await site.draft()
    try await site.screen(against: [Samples.listedPerson])

    let piles = ["checking", "to_decide", "to_confirm", "sent_back", "needs_attention"]
    let all = try await site.dashboard.backlog(of: nil)
    let savings = try await site.dashboard.backlog(of: "EPARGNE")
    #expect(piles.map { all[$0]["count"].integer } == [0, 1, 1, 1, 1])
    #expect(piles.map { savings[$0]["count"].integer } == [0, 0, 1, 0, 0])
  }

  @Test func theBacklogAgesWithTheClock() async throws {
    let oldest = try await site.newCase("EPARGNE").session().submittedAt
    for hours in [60, 20, 3] {
      site.bank.skip(.minutes(60 * hours))
      try await site.newCase("EPARGNE")
    }
    let backlog = try await site.dashboard.backlog(of: nil)
    #expect(backlog["by_age"].array?.map { $0["count"].integer } == [1, 1, 1, 0, 1])
    #expect(backlog["to_decide"]["oldest"] == oldest.json)
  }

  @Test func aSessionCountsOnceHoweverItsEventsArrive() async throws {
    let customer = try await site.draft()
    let events = journey(submitting: true)
    for batch in [Array(events.suffix(2)), events, events] {
      try await customer.send(batch)
      try await site.dashboard.countNewEvents()
    }
    let sessions = try await funnel()["sessions"]
    #expect(sessions["started"].integer == 1 && sessions["submitted"].integer == 1)
  }

  @Test func aSessionThatFellSilentIsDroppedAtItsLastStepUntilItComesBack() async throws {
    let customer = try await site.draft()
    try await customer.send(journey(submitting: false, at: .now - .days(2)))
    #expect(try await identityStep()["dropped"].integer == 1)
    try await customer.send(journey(submitting: true))
    let step = try await identityStep()
    #expect(step["dropped"].integer == 0 && step["completed"].integer == 1)
  }

  @Test func twoAppliancesCountEachSessionOnceUnderItsPlatformAndProduct() async throws {
    let sites = [site, try await Appliance("second")]
    try await race(Array(0..<6)) { number in
      let customer = try await sites[number % 2].newcomer(number < 2 ? "EPARGNE" : "COMPTE_BASIQUE").begin()
      try await customer.send(journey(submitting: true), from: number == 0 ? "ios/2.0.0" : "android/2.1.0")
      try await customer.site.dashboard.countNewEvents()
    }.values()
    #expect(try await funnel()["sessions"]["started"].integer == 6)
    #expect(try await funnel { $0.product = "EPARGNE" }["sessions"]["started"].integer == 2)
    #expect(try await funnel { $0.platform = "ios" }["sessions"]["started"].integer == 1)
    #expect(try await site.dashboard.regressions().regressions.isEmpty)
  }

  private func journey(submitting: Bool, at start: Timestamp = .now - .minutes(1)) -> [JSON] {
    let names =
      ["session.started", "step.started"] + (submitting ? ["step.completed", "session.submitted"] : [])
    return names.enumerated().map { Samples.event($1, ["step_name": "identity"], at: start + .seconds($0)) }
  }

  private func funnel(_ adjust: (inout FunnelFilter) -> Void = { _ in }) async throws -> JSON {
    var filter = FunnelFilter()
    adjust(&filter)
    try await site.dashboard.countNewEvents()
    return try await site.dashboard.funnel(filter)
  }

  private func identityStep() async throws -> JSON {
    try #require(try await funnel()["steps"].array?.first { $0["name"].string == "identity" })
  }
}
