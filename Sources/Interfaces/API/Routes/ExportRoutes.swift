import AuditLog
import Basics
import ExportFormat
import Exports
import HTTP
import Integrity
import JSON
import Onboarding
import Synchronization

/// What `audit export` writes, as a download.
enum ExportRoutes {
  /// An export must be ready before a proxy gives up, and fit in a browser's memory.
  private static let mostEntries = 500_000
  private static let isExporting = Atomic(false)

  static var all: [Route] { [Route("POST", "/kyc/v1/audit/exports", .logReader, export)] }

  private static func export(_ call: Call) async throws -> Response {
    guard let zone = call.api.settings.timeZone else {
      throw Refusal.noTimeZones
    }
    let subject = try await subject(of: call, in: zone)
    // Limit the downloads in progress, since each stays on the disk for as long as a slow reader takes.
    guard Download.waiting < 2, !isExporting.exchange(true, ordering: .acquiring) else {
      throw Refusal.exportBusy
    }
    defer { isExporting.store(false, ordering: .releasing) }
    do {
      let download = try await Download.prepare(
        subject, from: call.useCases.exports, for: call.actor, zone: zone)
      let headers: Headers = [
        "Content-Type": "application/zip",
        "Content-Disposition": "attachment; filename=\"\(download.name).zip\"",
      ]
      return Response(
        status: 200, headers: headers,
        body: .stream(length: download.length) { try await download.write(to: $0) })
    } catch let failure as Failure where failure.kind == .finding {
      await call.api.alerts.raise(
        Alerts.integrity, reason: "an export found that the database does not hold what was signed",
        by: call.actor, session: nil, request: nil)
      throw Refusal.exportRefused(fault: "\(failure)")
    }
  }

  private static func subject(of call: Call, in zone: TimeZone) async throws -> Download.Subject {
    let form = try await call.form()
    let id = form.optional("case") { try $0.asIdentifier() }
    let isForCustomer = form.optional("for_customer") { try $0.asBool() } ?? false
    let period = period(in: form, zone)
    if id != nil, period != nil { form.refuse("case", "cannot go with a period") }
    if isForCustomer, form.value["case"].isNull { form.refuse("for_customer", "needs a case") }
    // A field that was meant to narrow the export, and was ignored, would give away too much.
    try form.check(refusingUnknownFields: true)

    guard let id else {
      let count = try await call.useCases.exports.entryCount(
        from: period?.start, before: period.map { $0.end + .milliseconds(1) })
      guard count <= mostEntries else {
        throw Refusal.exportTooLarge(entries: count, limit: mostEntries)
      }
      return .log(period)
    }
    if case .staff(let member) = call.principal, !member.roles.contains(.compliance) {
      throw Refusal.caseExportNeedsCompliance
    }
    guard try await call.useCases.exports.session(id) != nil else {
      throw Refusal.exportOfUnknownCase
    }
    return .caseFile(id, forCustomer: isForCustomer)
  }

  private static func period(in form: Form, _ zone: TimeZone) -> Period? {
    let isWanted = !form.value["from"].isNull || !form.value["to"].isNull
    func date(_ value: JSON) throws -> CalendarDate {
      try CalendarDate(value.asString()).orInvalid("must be a date, as YYYY-MM-DD")
    }
    let days = ["from", "to"].map { isWanted ? form.required($0, date) : form.optional($0, date) }
    guard let from = days[0], let to = days[1] else { return nil }
    guard let period = try? Period(from: from, to: to, in: zone) else {
      form.refuse("to", from <= to ? "and from must be within the log's range" : "must not be before from")
      return nil
    }
    if period.start > .now { form.refuse("from", "must not be in the future") }
    return period
  }
}
