import AuditLog
import Basics
import Compliance
import JSON
import Onboarding
import Testing

@Suite(.database) struct PurgeTests {
  let site: Appliance

  init() async throws { site = try await Appliance() }

  @Test func aPurgeTakesTwoPeopleAndLeavesAManifestThatVerifies() async throws {
    let customer = try await site.newCase()
    try await customer.withdraw()
    let proposal = try await site.propose()
    for proposer in [Actor.amel, .staff(subject: "AMEL")] {
      await expectRefusal(.approvingOwnPurge) { try await site.approve(proposal, by: proposer) }
    }
    await expectRefusal(.purgeNotDone) { _ = try await site.purges.manifest(of: proposal.id) }
    #expect(try await site.purges.sessionsToErase(in: proposal)?.map(\.id) == [customer.id])

    try await site.approve(proposal)
    let receipt = try await site.purges.manifest(of: proposal.id)
    _ = try receipt.verify(trusting: site.bank.auditKey)
    let manifest = Logged(receipt.line.text).data
    #expect(manifest["proposed_by"].string == "staff:amel" && manifest["approved_by"].string == "staff:karim")
    #expect(manifest["erased"].each("session") == [customer.id])
  }

  @Test func aPurgeThatManyProposeAndApproveAtOnceIsLoggedOnce() async throws {
    let pair = [site, try await Appliance("second")]
    let sites = pair + pair + pair + pair
    let customer = try await site.draft()
    try await customer.withdraw()
    let proposals = try await race(sites) { try await $0.propose(key: customer.key("monday")) }.values()
    #expect(Set(proposals.map(\.id)).count == 1 && Set(proposals.map(\.proposal.index)).count == 1)
    let done = try await race(sites) { try await $0.approve(proposals[0]) }.values()
    let stages = try await site.bank.entries().suffix(4)
    #expect(stages.map(\.type) == ["purge.proposed", "purge.approved", "session.erased", "purge.completed"])
    #expect(done.allSatisfy { $0.completion?.index == stages.last?.index })
    #expect(stages.last?.data["erased"].each("session") == [customer.id])
  }

  @Test func aPurgeThatWasCutShortIsFinishedByApprovingAgain() async throws {
    let customer = try await site.draft()
    try await customer.withdraw()
    let proposal = try await site.propose()
    try await site.bank.tamper(
      "ALTER TABLE audit_entries ADD CONSTRAINT cut CHECK (type <> 'purge.completed')")
    #expect(await thrown { try await site.approve(proposal) } != nil)
    #expect(try await customer.status == .erased)
    try await site.bank.tamper("ALTER TABLE audit_entries DROP CONSTRAINT cut")

    try await site.approve(proposal, by: .staff(subject: "sami"))
    let manifest = try #require(try await site.bank.entries("purge.completed").first).data
    #expect(
      manifest["erased"].each("session") == [customer.id] && manifest["approved_by"].string == "staff:karim")
    #expect(try await customer.entries("session.erased").count == 1)
  }

  @Test func onlyOneOfTwoPurgesClaimsASession() async throws {
    let customer = try await site.draft()
    try await customer.withdraw()
    let proposals = [try await site.propose(), try await site.propose()]
    for proposal in proposals { try await site.approve(proposal) }
    let manifests = try await site.bank.entries("purge.completed")
    #expect(manifests.map { $0.data["erased"].each("session") } == [[customer.id], []])
    #expect(try await site.purges.latest(10).map(\.id) == proposals.reversed().map(\.id))
  }

  @Test func anAccountThatIsReopenedAfterTheProposalIsKept() async throws {
    let customer = try await site.newCase().settle()
    try await customer.endRelationship()
    site.bank.skip(years: 11)
    let proposal = try await site.propose()
    try await customer.retractEnd()
    try await site.approve(proposal)
    #expect(try await customer.status == .approved)
    #expect(try await site.bank.entries("purge.completed").map { $0.data["kept"].strings } == [[customer.id]])
  }

  @Test func erasureDestroysTheKeyAndTheEvidenceAndTheLogStillVerifies() async throws {
    let customer = try await site.draft(declaring: ["phone": "20123456"])
    let other = try await site.newCase()
    try await customer.open(["device": ["fingerprint": "f"] as JSON])
    let unfinished = try await customer.createUpload(length: 10_000)
    try await customer.append(Samples.png(size: 1000), to: unfinished, at: 0)
    let front = try await customer.finish().front
    try await site.bank.tamper("CREATE TABLE public.old AS SELECT * FROM sessions WHERE id = \(customer.id)")
    let before = try await site.bank.entries()

    try await customer.erase()
    try await site.sweep()
    #expect(try await customer.storedRows(uploads: [front, unfinished]) == 0)
    #expect(try await site.bank.column("SELECT DISTINCT session FROM marks") == [other.id])
    #expect(try await site.bank.count("sessions JOIN public.old USING (wrapped_key)") == 0)
    #expect(try await site.bank.count("sessions JOIN public.old USING (owner_digest)") == 0)

    let view = try await customer.caseView()
    #expect(view["status"].string == "erased" && ["sub", "identity", "risk"].allSatisfy { view[$0].isNull })
    #expect(view["evidence"].array == [] && view["checks"].array == [])
    await expectRefusal(.noSuchEvidence) { try await customer.download(front) }
    #expect(try await customer.open().session.status == .erased)
    #expect(try await site.bank.entries().starts(with: before))
    #expect(try await customer.receipt().verify(trusting: site.bank.auditKey).session == customer.id)
    #expect(try await !other.caseView()["identity"].isNull)
    let report = try await site.auditCheck()
    #expect(report.files == 1 && report.findingCount == 0)

    // The row that is left is under another key, and not under the old one wrapped anew.
    try await site.bank.tamper(
      "UPDATE sessions SET wrapped_key = old.wrapped_key FROM public.old WHERE sessions.id = old.id")
    await expectTampering { try await customer.caseView() }
  }

  @Test func anErasedCustomerWhoComesBackIsNobodysTwin() async throws {
    let first = try await site.newCase()
    try await first.erase()
    #expect(try await site.newCase(declaring: first.identity).outcome(.duplicate) == "pass unique")
  }

  @Test func aForgedClockProposesNothing() async throws {
    let customer = try await site.newCase().settle()
    try await site.bank.tamper(
      "UPDATE sessions SET retention_reason = 'abandoned', retention_start = '2000-01-01'")
    try await customer.expectAlert { try await site.propose() }
    #expect(try await site.bank.entries("purge.proposed") == [])
  }

  @Test func aSessionCannotBeSlippedIntoAPurge() async throws {
    let due = try await site.newCase()
    let victim = try await site.newCase()
    try await due.withdraw()
    let proposal = try await site.propose()
    try await victim.withdraw()
    let genuine = try await site.bank.entries()
    try await site.bank.tamper(
      "UPDATE audit_entries SET line = replace(line, \(due.id), \(victim.id)) WHERE type = 'purge.proposed'")
    await expectTampering { try await site.approve(proposal) }
    #expect(try await victim.status == .cancelled)
    // It was edited before it was archived, and the WORM copy still gets the line that was signed.
    #expect(try await site.auditCheck().findings.first?.entry == proposal.proposal.index)
    #expect(try await site.exportLog(fromWORMCopy: true).entries() == genuine)
  }

  @Test func aRowFromBeforeAHiddenHoldIsNotErased() async throws {
    let customer = try await site.draft()
    try await customer.cancel()
    site.bank.skip(.days(30))
    let proposal = try await site.propose()
    let putBack = try await site.bank.keepRow(of: customer)
    try await customer.hold()
    try await putBack()
    #expect(try await site.casesAtFault() == [customer.id])
    try await site.bank.tamper(
      "UPDATE audit_entries SET session = NULL, type = NULL WHERE type = 'hold.placed'")
    try await customer.expectAlert { try await site.approve(proposal) }
    await expectTampering { try await customer.withdraw() }
    try await site.archive()
    #expect(try await site.restore().behind == [customer.id])
    #expect(try await customer.retention.heldSince != nil)
    try await site.expectCleanAudit()
  }
}
