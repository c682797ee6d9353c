import AuditLog
import Basics
import HTTP
import JSON
import Onboarding
import Store

/// What staff and the core system read. Personal data leaves only once the read is in the log.
enum CaseRoutes {
  static var all: [Route] {
    [
      Route("GET", "/kyc/v1/cases", .caseReader, list),
      Route("GET", "/kyc/v1/cases/{id}", .caseReader, read),
      Route("GET", "/kyc/v1/cases/{id}/evidence/{upload}", .caseReader, evidence),
    ]
  }

  private static func list(_ call: Call) async throws -> Response {
    let given = ["status", "cursor", "limit"].map { name in
      JSON.Member(name, call.head.query(name).flatMap { $0.isEmpty ? nil : $0 }.json)
    }
    let form = Form(.object(given))
    let status = form.optional("status") { try $0.asChoice(Session.Status.self) }
    let cursor = form.optional("cursor") { try CaseCursor($0.asString()).orInvalid("must be a next_cursor") }
    let limit = form.optional("limit") { try Int(digits: $0.asString()).json.asInteger(in: 1...1000) }
    try form.check()
    let (cases, next) = try await call.sessions.cases(status: status, after: cursor, limit: limit ?? 50)
    var items: [JSON] = []
    for item in cases {
      do { items.append(try item.get().summary) } catch {
        await call.api.alerts.report(error, repeatedly: true)
      }
    }
    return .json(.withNulls(["items": items, "next_cursor": next?.description]))
  }

  private static func read(_ call: Call) async throws -> Response {
    let stored = try await call.submittedSession()
    let identity = try await call.sessions.content(of: .identity, in: stored)
    try await audit("case.viewed", of: stored, ["version": stored.session.version], call)
    return .json(stored.session.caseView(identity: identity))
  }

  private static func evidence(_ call: Call) async throws -> Response {
    let stored = try await call.submittedSession()
    guard let file = stored.session.namedEvidence.first(where: { $0.file.id == call.parameters[1] })?.file
    else {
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
