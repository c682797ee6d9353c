import Basics
import Integrity
import JSON
import Onboarding
import Postgres
import Testing

/// A superuser with the triggers off, against the cases.
@Suite(.database) struct CaseTamperingTests {
  let site: Appliance
  let victim: Customer
  let sound: Customer

  init() async throws {
    site = try await Appliance()
    victim = try await site.newCase()
    sound = try await site.newCase()
  }

  @Test(arguments: [
    "status = 'approved'", "product_code = 'COMPTE_COURANT'", "submitted_at = 'infinity'",
    "retention_reason = 'abandoned', retention_start = '2000-01-01'", "master_key = 'other'",
  ])
  func anEditedCaseIsNeverServed(change: String) async throws {
    try await site.bank.tamper("UPDATE sessions SET \(SQL(stringLiteral: change)) WHERE id = \(victim.id)")
    try await victim.expectAlert { try await victim.caseView() }
    await expectTampering { _ = try await victim.session() }
    #expect(try await site.listed() == [sound.id])
    #expect(try await site.casesAtFault() == [victim.id])
    #expect(try await site.restore().forged == [victim.id])
    await expectTampering { try await victim.caseView() }
  }

  @Test func anEditedDraftIsNotWrittenOver() async throws {
    let draft = try await site.newcomer().begin()
    try await site.bank.tamper("UPDATE sessions SET product_code = 'COMPTE_COURANT' WHERE id = \(draft.id)")
    try await draft.expectAlert { try await draft.complete(.identity) }
    #expect(try await site.casesAtFault() == [draft.id])
  }

  @Test(arguments: [
    """
    UPDATE steps SET content = other.content FROM steps AS other
    WHERE steps.session <> other.session AND steps.name = 'identity' AND other.name = 'identity'
    """,
    """
    UPDATE sessions SET record = other.record, wrapped_key = other.wrapped_key, mac = other.mac,
      last_entry = other.last_entry
    FROM sessions AS other WHERE sessions.id <> other.id
    """,
    "UPDATE sessions SET wrapped_key = other.wrapped_key FROM sessions AS other WHERE sessions.id <> other.id",
    "UPDATE evidence SET bytes = other.bytes FROM evidence AS other WHERE evidence.upload <> other.upload",
  ])
  func nothingSwappedBetweenTwoCustomersIsServed(swap: String) async throws {
    let fronts = [try await victim.front, try await sound.front]
    try await site.bank.tamper(SQL(stringLiteral: swap))
    for (customer, front) in zip([victim, sound], fronts) {
      try await customer.expectAlert {
        if swap.contains("evidence") {
          try await customer.download(front)
        } else {
          try await customer.caseView()
        }
      }
    }
    try await site.newCase().caseView()
    #expect(try await site.casesAtFault() == [victim.id, sound.id])
  }

  @Test func deletedEvidenceIsRefusedAndNamed() async throws {
    let front = try await victim.front
    try await site.bank.tamper("DELETE FROM evidence WHERE upload = \(front)")
    try await victim.expectAlert { try await victim.download(front) }
    #expect(try await site.casesAtFault() == [victim.id])
  }

  @Test func alteredEvidenceIsFoundOnlyByReadingItAndIsNeverSaidToPass() async throws {
    try await site.bank.tamper(
      "UPDATE evidence SET bytes = set_bit(bytes, 0, 1 - get_bit(bytes, 0)) WHERE upload = \(victim.front)")
    let unread = try await site.auditCheck(reading: .none)
    #expect(unread.filesRead == 0 && unread.result(of: .evidence) == .notRun)
    let read = try await site.auditCheck(reading: .rotation)
    #expect(read.findings.map(\.session) == [victim.id] && read.result(of: .evidence) == .fail)
  }

  @Test func aDeletedCaseIsRefusedAndNamedAndCannotBeOpenedAgain() async throws {
    try await site.bank.tamper("DELETE FROM sessions WHERE id = \(victim.id)")
    try await victim.expectAlert { try await victim.caseView() }
    await expectTampering { try await victim.open() }
    #expect(try await site.casesAtFault() == [victim.id])
  }

  @Test func anOlderGenuineRowIsRefusedAndNamed() async throws {
    let draft = try await site.newcomer().begin()
    let putBack = try await site.bank.keepRow(of: draft)
    try await draft.cancel()
    try await putBack()
    try await draft.expectAlert(saying: "put back") { _ = try await draft.session() }
    await expectTampering { try await draft.complete(.identity) }
    #expect(try await site.casesAtFault() == [draft.id])
  }

  @Test func anotherAppliancesChangeCountsAtOnce() async throws {
    let elsewhere = victim.at(try await Appliance("second"))
    for turn in 0..<6 {
      let putBack = try await site.bank.keepRow(of: victim)
      try await turn.isMultiple(of: 2) ? elsewhere.hold() : elsewhere.release()
      let mend = try await site.bank.keepRow(of: victim)
      try await putBack()
      await expectTampering { try await victim.caseView() }
      try await mend()
      try await victim.caseView()
    }
  }

  @Test(arguments: ["same_document", "same_person"])
  func deletedDigestsHideNoDuplicate(code: String) async throws {
    let shared = code == "same_document" ? "document_number" : "birth_date"
    try await site.bank.tamper("DELETE FROM marks WHERE session = \(victim.id)")
    let finding = try await site.newCase(declaring: [shared: victim.identity[shared]]).finding(.duplicate)
    #expect(finding.code == code && finding.details["cases"].each("case") == [victim.id])
    #expect(try await victim.alerts().contains { $0.contains("digest") })
  }

  @Test func aDeletedRowHidesNoDuplicate() async throws {
    try await site.bank.tamper("DELETE FROM sessions WHERE id = \(victim.id)")
    let twin = try await site.newCase(declaring: ["document_number": victim.identity["document_number"]])
    #expect(try await twin.finding(.duplicate).code == "unreadable")
  }

  @Test func theCheckMissesNoDeletedDigest() async throws {
    let digests = try await site.bank.column(
      "SELECT digest FROM marks WHERE session = \(victim.id)", as: Bytes.self)
    try await site.bank.tamper("CREATE TABLE public.kept AS TABLE marks")
    #expect(digests.count > 3)
    for digest in digests {
      try await site.bank.tamper("DELETE FROM marks WHERE session = \(victim.id) AND digest = \(digest)")
      #expect(try await site.auditCheck().findings.map(\.session) == [victim.id])
      try await site.bank.tamper("INSERT INTO marks TABLE public.kept ON CONFLICT DO NOTHING")
    }
  }
}
