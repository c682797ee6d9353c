import AuditLog
import Basics
import Files
import Integrity
import JSON
import Testing

@Suite(.database) struct AuditCheckTests {
  let site: Appliance

  init() async throws { site = try await Appliance() }

  @Test func itCountsWhatItHasGoneThroughAndWritesNothing() async throws {
    try await site.load([Samples.stranger])
    try await site.newCase("COMPTE_COURANT")
    _ = try await site.draft()
    let log = try await site.bank.entries()
    let report = try await site.auditCheck()
    #expect(report.entries == log.count && report.archivedEntries == log.count)
    #expect([report.sessions, report.files, report.filesRead, report.listVersions] == [2, 4, 4, 1])
    #expect(try await site.bank.entries() == log)
  }

  @Test func itFindsNothingWrongBesideTraffic() async throws {
    try await site.newCase()
    async let traffic = race(Array(0..<6)) { _ in
      try await site.newCase().settle()
      try await site.archive()
    }
    for _ in 0..<3 { try await site.expectCleanAudit() }
    try await traffic.values()
  }

  @Test func anAlteredWORMFileIsFound() async throws {
    try await site.newCase()
    try await site.stop()
    let file = try site.storage.wormFolder / #require(site.storage.wormFolder.children().first)
    let altered = try file.readText().replacing("BASIQUE", with: "COURANT", maxReplacements: 1)
    try file.replace(with: altered.bytes)
    let report = try await Auditor.check(site.storageOfCommand(), reading: .all)
    #expect(report.result(of: .wormCopy) == .fail && report.result(of: .log) == .pass)
  }

  @Test func anAlteredLastCheckIsNotSaidToStopWrites() async throws {
    try await site.newCase()
    try await site.logStatus.keep(site.auditCheck())
    try await site.bank.tamper("UPDATE last_check SET outcome = outcome || ' '")
    let fault = await expectTampering { _ = try await site.logStatus.standing() }
    await site.alerts.report(try #require(fault))
    let alerts = try await site.bank.entries("security.alert").map(\.data)
    #expect(alerts.map { $0["code"].string } == ["E_INTEGRITY"])
    #expect(alerts.first?["reason"].string?.contains("last check") == true)
    #expect(try await site.newcomer().open().isNew)
  }

  @Test func aFailedCheckIsNotHiddenBehindAnOlderOne() async throws {
    try await site.newCase()
    try await site.logStatus.keep(site.auditCheck())
    #expect(try await site.logStatus.standing().lastCheck?["valid"].bool == true)
    try await site.bank.tamper("CREATE TABLE public.passed AS TABLE last_check; DELETE FROM evidence")
    try await site.logStatus.keep(site.auditCheck())
    try await site.bank.tamper("DELETE FROM last_check; INSERT INTO last_check TABLE public.passed")
    #expect(try await site.logStatus.standing().lastCheck?["valid"].bool == false)
  }

  @Test func aFloodOfAlertsIsLoggedAsTenAndACount() async throws {
    for _ in 0..<25 {
      await site.alerts.raise(
        "E_AUTH_INVALID", reason: "a test's own", by: .customer, session: nil, request: nil)
    }
    await site.alerts.summarise(all: true)
    let counts = try await site.bank.entries("security.alert").map { $0.data["count"].integer }
    #expect(counts == Array(repeating: nil, count: 10) + [15])
  }

  @Test func anAlertThatTheLogCouldNotTakeIsWrittenLater() async throws {
    try await site.bank.tamper("REVOKE INSERT ON audit_entries FROM vitakyc")
    await site.alerts.report(Tampering("a test's own", session: "ksn_1"))
    try await site.bank.tamper("GRANT INSERT ON audit_entries TO vitakyc")
    #expect(try await site.bank.entries() == [])
    await site.alerts.summarise()
    #expect(try await site.bank.entries("security.alert").map(\.session) == ["ksn_1"])
  }

  @Test func theLogsOwnTimeIsNotTheInjectedClocks() async throws {
    site.bank.skip(years: 5)
    let session = try await site.newcomer().open().session
    let logged = try #require(
      try await site.bank.entries().first?.json["time"].string.flatMap(Timestamp.init))
    #expect(logged <= .now && session.openedAt > .now + .days(1800))
  }
}
