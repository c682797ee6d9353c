import AuditLog
import Basics
import Casework
import JSON
import Onboarding
import Records
import Testing

@Suite(.database) struct CaseReadingTests {
  let site: Appliance

  init() async throws { site = try await Appliance() }

  @Test func eachReadOfPersonalDataIsLoggedUnderItsReaderAndAListIsNot() async throws {
    let customer = try await site.newCase()
    let front = try await customer.front
    let before = try await site.bank.entries().count
    try await site.listed()
    _ = try await site.cases.timeline(of: customer.id)
    try await customer.caseView()
    try await customer.download(front)
    _ = try await site.search("Trabelsi")
    let reads = try await site.bank.entries().dropFirst(before)
    #expect(reads.map(\.type) == ["case.viewed", "evidence.viewed", "cases.searched"])
    #expect(reads.map(\.actor) == ["core", "core", "staff:amel"])
  }

  @Test func nothingPersonalIsGivenWhileItsReadCannotBeLogged() async throws {
    let customer = try await site.newCase()
    let front = try await customer.front
    try await site.bank.tamper("REVOKE INSERT ON audit_entries FROM vitakyc")
    #expect(await thrown { try await customer.caseView() } != nil)
    #expect(await thrown { try await customer.download(front) } != nil)
    #expect(await thrown { _ = try await site.search("Trabelsi") } != nil)
    try await site.bank.tamper("GRANT INSERT ON audit_entries TO vitakyc")
    #expect(try await customer.caseView()["identity"]["family_name"].string == "Trabelsi")
  }

  @Test func staffSeeNoDraftAndNoOtherCasesFile() async throws {
    let draft = try await site.draft().complete(.document)
    let submitted = try await site.newCase()
    await expectRefusal(.noSuchCase) { try await draft.caseView() }
    await expectRefusal(.noSuchEvidence) { try await submitted.download(draft.front) }
    #expect(try await site.listed() == [submitted.id])
    #expect(try await site.search("Trabelsi") == [submitted.id])
  }

  @Test func theListIsPagedInTheOrderOfSubmissionEitherWay() async throws {
    var ids: [String] = []
    for _ in 0..<5 { ids.append(try await site.newCase("EPARGNE").id) }
    for isNewestFirst in [false, true] {
      var filter = CaseFilter()
      filter.isNewestFirst = isNewestFirst
      var cursor: CaseCursor?
      var pages: [[String]] = []
      repeat {
        let page = try await site.cases.list(filter, after: cursor, limit: 2)
        pages.append(page.cases.map(\.id))
        cursor = page.next
      } while cursor != nil
      #expect(pages.map(\.count) == [2, 2, 1])
      #expect(Array(pages.joined()) == (isNewestFirst ? ids.reversed() : ids))
    }
  }

  @Test func theListIsFilteredByStatusProductAndDate() async throws {
    let approved = try await site.newCase().settle()
    site.bank.skip(.days(2))
    let waiting = try await site.newCase("EPARGNE")
    try await waiting.decide("reject")
    let yesterday = site.bank.now - .days(1)
    #expect(try await site.listed { $0.status = .approved } == [approved.id])
    #expect(try await site.listed { $0.productCode = "EPARGNE" } == [waiting.id])
    #expect(try await site.listed { $0.awaitsConfirmation = true } == [waiting.id])
    #expect(try await site.listed { $0.submittedBefore = yesterday } == [approved.id])
    #expect(try await site.listed { $0.submittedFrom = yesterday } == [waiting.id])
  }

  @Test func aCaseIsFoundByWhatItDeclaresNowAndNotOnceItIsErased() async throws {
    let customer = try await site.draft(declaring: [
      "family_name": "Coquille", "phone": "20123456", "document_number": "04815260",
      "birth_date": "1991-07-04",
    ])
    try await customer.declare(["family_name": "Fictivi"])
    try await customer.finish()
    try await site.newCase()
    let queries = ["fictivi", "20 123 456", "04815260", "Yasmine 04/07/1991", customer.id]
    for query in queries { #expect(try await site.search(query) == [customer.id], "\(query)") }
    #expect(try await site.search("Coquille") == [])
    try await customer.erase()
    for query in queries.dropLast() { #expect(try await site.search(query) == [], "\(query)") }
  }

  @Test func colleaguesSeeWhoHasACaseOpen() async throws {
    let id = try await site.newCase().id
    let second = try await Appliance("second")
    #expect(try await site.cases.enter(id, as: "amel").count == 1)
    #expect(try await second.cases.enter(id, as: "sami").count == 2)
    try await site.cases.leave(id, as: "sami")
    #expect(try await second.cases.read(id, by: .amel).presence.count == 1)
  }

  @Test func aTimelineHasEveryEntryOfItsCaseAndNoOther() async throws {
    let customer = try await site.newCase()
    try await site.newCase()
    let timeline = try await site.cases.timeline(of: customer.settle().id)
    #expect(try await timeline.entries.map(\.index) == customer.entries().map(\.index))
    #expect(timeline.omitted == 0)
  }
}
