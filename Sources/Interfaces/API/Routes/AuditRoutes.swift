import AuditLog
import Basics
import HTTP
import Integrity
import JSON
import Onboarding

/// The audit log, to read on a screen. It holds no personal data, so reading it is not audited.
enum AuditRoutes {
  static var all: [Route] {
    [
      Route(
        "GET", "/kyc/v1/audit/entries", .logReader,
        query: ["type", "actor", "session", "from", "to", "cursor", "limit"], entries),
      Route("GET", "/kyc/v1/audit/status", .logReader, status),
      Route("GET", "\(CaseRoutes.base)/{id}/timeline", .caseReader, timeline),
    ]
  }

  private static func entries(_ call: Call) async throws -> Response {
    let form = call.query()
    var filter = EntryFilter()
    filter.type = form.optional("type") {
      try $0.string.flatMap { $0.replacing(".", with: "_").isIdentifier() ? $0 : nil }
        .orInvalid("must be a type, such as case.decided, or a family, such as purge.")
    }
    filter.actor = form.optional("actor") { try $0.asString() }
    filter.session = form.optional("session") { try $0.asIdentifier() }
    filter.from = form.optional("from") { try $0.asInstant() }
    filter.before = form.optional("to") { try $0.asInstant() }
    let cursor = form.optional("cursor") { try $0.asDigits(in: 0...1 << 50) }
    let limit = form.optional("limit") { try $0.asDigits(in: 1...200) }
    try form.check()
    let page = try await call.useCases.entries.entries(filter, below: cursor, limit: limit ?? 50)
    return .json(
      .withNulls([
        "items": page.entries.map(\.view), "next_cursor": page.next.map(String.init),
        "searched_back_to": page.reached,
      ]))
  }

  private static func status(_ call: Call) async throws -> Response {
    let standing = try await call.useCases.logStatus.standing()
    return .json(
      .withNulls([
        "entries": standing.entries, "sealed_entries": standing.archivedEntries,
        "last_entry_at": standing.lastEntryAt, "audit_key": standing.key.description,
        "last_check": standing.lastCheck,
      ]))
  }

  private static func timeline(_ call: Call) async throws -> Response {
    let (entries, omitted) = try await call.useCases.cases.timeline(of: call.id)
    return .json(["items": entries.map(\.view), "omitted": omitted])
  }
}

extension Entry {
  fileprivate var view: JSON {
    ["index": index, "time": time, "type": typeName, "actor": actor, "session": session, "data": storedData]
  }
}
