import AuditLog
import Basics
import HTTP
import JSON
import Onboarding
import Store

/// What staff and the core system read. Personal data leaves only once the read is in the log.
enum CaseRoutes {
  static let base = "/kyc/v1/cases"
  private static let listParameters = [
    "status", "product_code", "risk", "awaiting_confirmation", "needs_attention", "from", "to", "order",
    "cursor", "limit",
  ]

  static var all: [Route] {
    [
      Route("GET", base, .caseReader, query: listParameters, list),
      Route("POST", "\(base)/search", .caseReader, search),
      Route("GET", "\(base)/{id}", .caseReader, read),
      Route("GET", "\(base)/{id}/evidence/{upload}", .caseReader, evidence),
    ]
  }

  private static func list(_ call: Call) async throws -> Response {
    let form = call.query()
    var filter = CaseFilter()
    filter.status = form.optional("status") { try $0.asChoice(Session.Status.self) }
    filter.productCode = form.optional("product_code") { try $0.asIdentifier() }
    filter.riskLevel = form.optional("risk") { try $0.asChoice(Risk.Level.self) }
    filter.awaitsConfirmation = form.optional("awaiting_confirmation", truth)
    filter.needsAttention = form.optional("needs_attention", truth)
    filter.submittedFrom = form.optional("from") { try $0.asInstant() }
    filter.submittedBefore = form.optional("to") { try $0.asInstant() }
    filter.isNewestFirst = form.optional("order") { try $0.asChoice(Order.self) } == .newest
    let (cursor, limit) = try place(in: form)
    return .json(
      try await view(of: call.sessions.cases(filter, after: cursor, limit: limit), call) { _ in [:] })
  }

  private static func truth(_ word: JSON) throws -> Bool { try word.string.flatMap(Bool.init).json.asBool() }

  private enum Order: String, CaseIterable { case oldest, newest }

  /// What is sought is in a body, since proxies log addresses. The answer tells whose it is, so it is audited.
  private static func search(_ call: Call) async throws -> Response {
    let form = try await call.form()
    let typed = form.optional("q", CaseQuery.init(typed:))
    let number = form.optional("document_number", CaseQuery.init(documentNumber:))
    if form.value["q"].isNull == form.value["document_number"].isNull {
      form.refuse("document_number", "or q is required, but not both")
    }
    let (cursor, limit) = try place(in: form)
    guard let query = typed ?? number else { preconditionFailure("the form was checked") }
    let page = try await view(of: call.sessions.search(query, after: cursor, limit: limit), call) { session in
      let holder = typed == nil ? nil : session.holder
      return [
        "given_name": holder?.givenName, "family_name": holder?.familyName, "birth_date": holder?.birthDate,
      ]
    }
    let found: JSON = ["cases": page["items"].array?.map { $0["id"] }]
    try await call.api.store.log.append(
      EntryDraft(type: "cases.searched", actor: call.principal.actor, data: found))
    return .json(page)
  }

  /// Ends the reading of a form.
  private static func place(in form: Form) throws -> (CaseCursor?, limit: Int) {
    let cursor = form.optional("cursor") { try CaseCursor($0.asString()).orInvalid("must be a next_cursor") }
    let limit = form.optional("limit") { try $0.asDigits(in: 1...1000) }
    try form.check(refusingUnknownFields: true)
    return (cursor, limit ?? 50)
  }

  private static func view(of page: CasePage, _ call: Call, adding more: (Session) -> JSON) async throws
    -> JSON
  {
    let cases = await call.api.alerts.genuine(page.cases).map(\.session)
    let presence = try await call.sessions.presence(on: cases.map(\.id))
    let items = cases.map { $0.summary + (["working": presence[$0.id] ?? []] as JSON) + more($0) }
    return .withNulls(["items": items, "next_cursor": page.next?.description])
  }

  private static func read(_ call: Call) async throws -> Response {
    let (stored, sessions) = (try await call.submittedSession(), call.sessions)
    let earlier = try await sessions.contents(
      of: stored.session.supersededSteps.filter { $0.name == .identity }, in: stored)
    let identities = earlier + [try await sessions.content(of: .identity, in: stored)].compactMap { $0 }
    let document = try await sessions.content(of: .document, in: stored, orEarlier: true)
    // A twin that is forged raises its alert when it is itself read.
    let twins = try await sessions.twins(of: stored).compactMap { try? $0.get().session }
    let view = stored.session.caseView(identities: identities, mrz: document?["mrz"].string, twins: twins)
    let working = try await sessions.presence(on: [stored.id])[stored.id] ?? []
    try await audit("case.viewed", of: stored, ["version": stored.session.version], call)
    return .json(view + ["working": working])
  }

  private static func evidence(_ call: Call) async throws -> Response {
    let stored = try await call.submittedSession()
    let file = try file(call.parameters[1], of: stored)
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

  static func file(_ upload: String, of stored: StoredSession) throws -> Evidence {
    let named = stored.session.namedEvidence + stored.session.supersededEvidence
    guard let file = named.first(where: { $0.file.id == upload })?.file else {
      throw Refusal(.notFound, "The case has no such evidence.")
    }
    return file
  }

  static func audit(_ type: String, of stored: StoredSession, _ data: JSON, _ call: Call) async throws {
    try await call.api.store.log.append(
      EntryDraft(type: type, actor: call.principal.actor, session: stored.id, data: data))
  }
}
