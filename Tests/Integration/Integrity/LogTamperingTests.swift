import AuditLog
import Basics
import Integrity
import JSON
import Postgres
import Testing

/// A superuser with the triggers off, against the log.
@Suite(.database) struct LogTamperingTests {
  struct Change: Sendable, CustomTestStringConvertible {
    let testDescription: String
    /// The entry that `audit check` must name.
    let entry: Int
    let halts: Bool
    let statement: String

    init(_ name: String, entry: Int, halts: Bool = false, _ statement: String) {
      testDescription = name
      self.entry = entry
      self.halts = halts
      self.statement = statement
    }
  }

  static let changes = [
    Change(
      "edit", entry: 3, "UPDATE audit_entries SET line = replace(line, 'customer', 'system') WHERE index = 3"),
    Change("delete", entry: 3, "DELETE FROM audit_entries WHERE index = 3"),
    Change(
      "swap", entry: 3,
      """
      UPDATE audit_entries SET line = other.line FROM audit_entries AS other
      WHERE audit_entries.index IN (3, 4) AND other.index = 7 - audit_entries.index
      """),
    Change("misfile", entry: 3, "UPDATE audit_entries SET session = NULL WHERE index = 3"),
    Change("edit a stored hash", entry: 0, "UPDATE audit_subtrees SET hash = sha256(hash)"),
    Change("insert before", entry: 0, "INSERT INTO audit_entries VALUES (-1, '{}')"),
    Change(
      "insert between", entry: 3, halts: true,
      """
      UPDATE audit_entries SET index = index + 1000 WHERE index >= 3;
      UPDATE audit_entries SET index = index - 999 WHERE index >= 3;
      INSERT INTO audit_entries VALUES (3, '{}')
      """),
    Change("insert after", entry: 5000, halts: true, "INSERT INTO audit_entries VALUES (5000, '{}')"),
    Change("cut the end", entry: 15, halts: true, "DELETE FROM audit_entries WHERE index >= 15"),
    Change("truncate", entry: 0, halts: true, "TRUNCATE audit_entries, audit_subtrees"),
    Change("truncate with head", entry: 0, halts: true, "TRUNCATE audit_entries, audit_subtrees, audit_head"),
  ]

  let site: Appliance
  let customer: Customer

  /// Three cases make over sixteen entries, so the tree has a stored hash.
  init() async throws {
    site = try await Appliance()
    customer = try await site.newCase()
    for _ in 0..<2 { try await site.newCase() }
    try await site.archive()
  }

  @Test(arguments: changes) func aChangeIsNamedAndCanBeUndone(change: Change) async throws {
    let genuine = try await site.bank.entries()
    try await site.bank.tamper(SQL(stringLiteral: change.statement))
    #expect(try await site.auditCheck().findings.compactMap(\.entry).first == change.entry)
    if change.halts { await site.expectHalt() }
    #expect(try await site.restore().changedAnything)
    #expect(try await site.bank.entries().starts(with: genuine))
    try await site.archive()
    try await site.logStatus.requireReady()
    try await customer.caseView()
    try await site.expectCleanAudit()
  }

  @Test func anEditedSubmissionGetsNoReceipt() async throws {
    try await site.bank.tamper(
      "UPDATE audit_entries SET line = replace(line, 'BASIQUE', 'COURANT') WHERE type = 'session.submitted'")
    try await customer.expectAlert { try await customer.receipt() }
  }

  @Test func anEditedEntryIsNeverShown() async throws {
    #expect(try await site.browser.entries(EntryFilter(), below: nil, limit: 100).entries.count > 16)
    try await site.bank.tamper(SQL(stringLiteral: Self.changes[0].statement))
    await expectTampering { _ = try await site.browser.entries(EntryFilter(), below: nil, limit: 100) }
    await expectTampering { _ = try await site.cases.timeline(of: customer.id) }
  }

  @Test(arguments: [true, false]) func aRollbackOfTheWholeDatabaseHaltsWrites(isRunning: Bool) async throws {
    let rollBack = try await site.bank.backUp()
    let size = try await site.bank.entries().count
    try await site.newCase()
    try await isRunning ? site.archive() : site.stop()
    try await rollBack()

    let site = isRunning ? site : try await Appliance()
    await site.expectHalt()
    await expectTampering { try await customer.at(site).caseView() }
    let fault = await expectTampering { _ = try await site.publisher.checkpoint() }
    #expect(fault?.description.contains("rolled back") == true)
    let findings = try await site.auditCheck().findings
    #expect(findings.map(\.entry) == [size] && findings.allSatisfy { $0.description.contains("rolled back") })
    #expect(try await site.bank.entries().count == size)
  }

  @Test func aHaltedLogExpiresNothingAndTakesNoUploadOrEvent() async throws {
    let draft = try await site.draft()
    try await site.archive()
    try await site.bank.tamper("INSERT INTO audit_entries VALUES (5000, '{}')")
    await site.expectHalt()
    await expectTampering { try await draft.createUpload(length: 100) }
    await expectTampering { try await draft.send([Samples.event("session.started")]) }
    site.bank.skip(.days(7))
    await expectTampering { try await site.sweep() }
    #expect(try await site.bank.entries("session.expired") == [])
  }
}
