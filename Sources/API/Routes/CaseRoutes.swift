import AuditLog
import Basics
import HTTP
import JSON
import Onboarding
import Store

/// What staff and the core system read. Personal data leaves only once the read is in the log.
enum CaseRoutes {
  static let base = "/kyc/v1/cases"

  static var all: [Route] {
    [
      Route("GET", base, .caseReader, list),
      Route("POST", "\(base)/search", .caseReader, search),
      Route("GET", "\(base)/{id}", .caseReader, read),
      Route("GET", "\(base)/{id}/evidence/{upload}", .caseReader, evidence),
    ]
  }

  private static func list(_ call: Call) async throws -> Response {
    let form = call.query(
      "status", "product_code", "risk", "awaiting_confirmation", "from", "to", "cursor", "limit")
    var filter = CaseFilter()
    filter.status = form.optional("status") { try $0.asChoice(Session.Status.self) }
    filter.productCode = form.optional("product_code") { try $0.asIdentifier() }
    filter.riskLevel = form.optional("risk") { try $0.asChoice(Risk.Level.self) }
    filter.awaitsConfirmation = form.optional("awaiting_confirmation") {
      try $0.string.flatMap(Bool.init).json.asBool()
    }
    filter.submittedFrom = form.optional("from", time)
    filter.submittedBefore = form.optional("to", time)
    return .json(try await page(of: filter, form, call))
  }

  private static func time(_ value: JSON) throws -> Timestamp {
    try value.string.flatMap(Timestamp.init).orInvalid("must be a time, such as 2026-01-31T23:00:00Z")
  }

  /// The number is in a body, since proxies log addresses. The answer tells whose it is, so it is audited.
  private static func search(_ call: Call) async throws -> Response {
    let form = try await call.form()
    var filter = CaseFilter()
    filter.documentNumber = form.required("document_number") {
      try TypedText.documentNumber($0.asString(), of: nil)
    }
    let page = try await page(of: filter, form, call)
    let found: JSON = ["cases": page["items"].array?.map { $0["id"] }]
    try await call.api.store.log.append(
      EntryDraft(type: "cases.searched", actor: call.principal.actor, data: found))
    return .json(page)
  }

  private static func page(of filter: CaseFilter, _ form: Form, _ call: Call) async throws -> JSON {
    let cursor = form.optional("cursor") { try CaseCursor($0.asString()).orInvalid("must be a next_cursor") }
    let limit = form.optional("limit") { try $0.asDigits(in: 1...1000) }
    try form.check(refusingUnknownFields: true)
    let (cases, next) = try await call.sessions.cases(filter, after: cursor, limit: limit ?? 50)
    let items = await call.api.alerts.genuine(cases).map(\.session.summary)
    return .withNulls(["items": items, "next_cursor": next?.description])
  }

  private static func read(_ call: Call) async throws -> Response {
    let stored = try await call.submittedSession()
    let earlier = try await call.sessions.contents(
      of: stored.session.earlierSteps.filter { $0.name == .identity }, in: stored)
    let identities = earlier + [try await call.sessions.content(of: .identity, in: stored)].compactMap { $0 }
    try await audit("case.viewed", of: stored, ["version": stored.session.version], call)
    return .json(stored.session.caseView(identities: identities))
  }

  private static func evidence(_ call: Call) async throws -> Response {
    let stored = try await call.submittedSession()
    let named = stored.session.namedEvidence + stored.session.earlierEvidence
    guard let file = named.first(where: { $0.file.id == call.parameters[1] })?.file else {
      throw Refusal(.notFound, "The case has no such evidence.")
    }
    // Read through once first, so that a file that was tampered with gets a refusal and not a cut reply.
    try await call.uploads.read(file, in: stored) { _ in }
    try await audit("evidence.viewed", of: stored, ["upload": file.id], call)
    let headers: Headers = [
      "Content-Type": file.mediaType.rawValue,
      // A customer's PDF must never run in the origin that staff are signed in to.
      "Content-Disposition": "attachment; filename=\"\(file.id).\(file.mediaType.fileExtension)\"",
      "Content-Security-Policy": "sandbox; default-src 'none'",
    ]
    let body = Response.Body.stream(length: file.size) { send in
      do { try await call.uploads.read(file, in: stored, send) } catch let fault as Tampering {
        await call.api.alerts.report(fault)
        throw fault
      }
    }
    return Response(status: 200, headers: headers, body: body)
  }

  private static func audit(_ type: String, of stored: StoredSession, _ data: JSON, _ call: Call) async throws
  {
    try await call.api.store.log.append(
      EntryDraft(type: type, actor: call.principal.actor, session: stored.id, data: data))
  }
}
