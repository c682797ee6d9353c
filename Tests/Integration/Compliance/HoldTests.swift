import Basics
import Compliance
import JSON
import Onboarding
import Testing

@Suite(.database) struct HoldTests {
  let site: Appliance

  init() async throws { site = try await Appliance() }

  @Test func aHoldStopsTheClockEvenAfterTheProposal() async throws {
    let early = try await site.newCase()
    let late = try await site.newCase()
    let free = try await site.newCase()
    try await early.hold()
    let held = try await early.retention
    try await early.hold()
    #expect(try await early.retention == held)
    for customer in [early, late, free] {
      site.bank.skip(.seconds(1))
      #expect(try await customer.withdraw()["due"].bool == (customer.id != early.id))
    }
    let proposal = try await site.propose()
    #expect(proposal.sessions == [late.id, free.id])

    try await late.hold()
    try await site.approve(proposal)
    let manifest = try #require(try await site.bank.entries("purge.completed").first).data
    #expect(manifest["erased"].array == [["session": free.id, "reason": "consent_withdrawn"]])
    #expect(manifest["kept"].strings == [late.id])
    #expect(try await !late.caseView()["identity"].isNull)
    await expectRefusal(.sessionErased) { try await free.hold() }

    try await early.release()
    #expect(try await early.isDue)
    #expect(
      try await early.entries().filter { $0.actor == "staff:amel" }.map(\.type) == [
        "hold.placed", "hold.released",
      ])
    #expect(try await site.propose().sessions == [early.id])
  }

  @Test func theTimeUnderAHoldDoesNotCount() async throws {
    let customer = try await site.draft()
    try await customer.cancel()
    site.bank.skip(.days(10))
    try await customer.hold()
    site.bank.skip(.days(400))
    await expectRefusal(.nothingDue) { try await site.propose() }
    try await customer.release()
    site.bank.skip(.days(19))
    await expectRefusal(.nothingDue) { try await site.propose() }
    site.bank.skip(.days(1))
    #expect(try await site.propose().sessions == [customer.id])
  }

  @Test func holdsAreListedLatestFirstUntilTheyAreReleased() async throws {
    let customers = [try await site.draft(), try await site.draft(), try await site.draft()]
    for customer in customers { try await customer.hold() }
    for customer in customers[..<2] { try await customer.release() }
    try await customers[0].hold()
    #expect(try await site.heldIDs() == [customers[0].id, customers[2].id])
  }

  @Test func aHoldKeepsWhatADraftReplacesAndDeletesUntilItsErasure() async throws {
    let picture = Samples.png()
    let customer = try await site.draft(declaring: ["given_name": "Première"])
    let first = try await changeMind(of: customer, showing: picture, isHeld: true)
    try await customer.release()
    let view = try await customer.finish().caseView()
    #expect(view["earlier_identities"].each("given_name") == ["Première"])
    #expect(view["identity"]["given_name"].string == "Seconde")
    #expect(
      view["evidence"].array?.filter { $0["superseded"].bool == true }.map { $0["id"].string } == [first])

    let gone = try await changeMind(of: site.draft(), isHeld: false)
    try await site.sweep()
    #expect(try await site.bank.count("evidence WHERE upload = \(gone)") == 0)
    #expect(try await customer.download(first) == picture)
    let export = try await site.export(customer)
    try export.verify()
    #expect(try export.files().contains { $0.contains("document-\(first)") })
    try await site.expectCleanAudit()

    let uploads = [first, try await customer.front]
    try await customer.erase()
    try await site.sweep()
    #expect(try await customer.storedRows(uploads: uploads) == 0)
  }

  @Test func neitherHerAnswersNorHerCopyTellTheCustomerOfAHold() async throws {
    var seen: [[String]] = []
    for isHeld in [true, false] {
      let customer = try await site.draft()
      _ = try await changeMind(of: customer, isHeld: isHeld)
      try await customer.cancel()
      let copy = try await site.export(customer, forCustomer: true)
      try copy.verify()
      let entries = try copy.entries()
      #expect(!entries.contains { $0.line.contains("held") })
      #expect(entries.last?.type == "session.cancelled")
      let fields = entries.map { "\($0.type) \(($0.data.members ?? []).map(\.name).sorted())" }
      seen.append(try fields + copy.files().map { $0.replacing(/upl_[0-9a-f]+/, with: "") })
    }
    #expect(seen[0] == seen[1])
  }

  /// She shows a document, declares another and deletes the first, whose id is given. A hold changes no answer.
  private func changeMind(of customer: Customer, showing picture: Bytes = Samples.png(), isHeld: Bool)
    async throws
    -> String
  {
    let first = try await customer.upload(picture)
    try await customer.record(.document, ["front": first])
    if isHeld { try await customer.hold() }
    try await customer.declare(["given_name": "Seconde", "document_number": "04815260"])
    await expectRefusal(.stepNotRecorded) { try await customer.read(.document, orEarlier: true) }
    try await customer.delete(first)
    await expectRefusal(.noSuchUpload) { try await customer.offset(of: first) }
    await expectRefusal(.uploadUnknown(field: "front")) {
      try await customer.record(.document, ["front": first])
    }
    return first
  }
}
