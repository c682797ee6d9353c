import AuditLog
import Basics
import EventLoop
import HTTP
import JSON
import Onboarding
import Store

/// How the core system learns of each change of status.
enum FeedRoutes {
  static var all: [Route] {
    [Route("GET", "/kyc/v1/feed", .feedReader, query: ["cursor", "wait", "limit"], read)]
  }

  private static func read(_ call: Call) async throws -> Response {
    let form = call.query()
    let cursor = form.optional("cursor") { try FeedCursor($0.asString()).orInvalid("must be a next_cursor") }
    let wait = form.optional("wait") { try $0.asDigits(in: 0...300) } ?? 0
    let limit = form.optional("limit") { try $0.asDigits(in: 1...1000) } ?? 1000
    try form.check()

    let (feed, deadline) = (Feed(call.api.store, lane: call.api.lane), Deadline.after(.seconds(wait)))
    var page = try await feed.read(after: cursor ?? .start, limit: limit)
    while page.entries.isEmpty, !deadline.hasPassed, !call.api.isStopping {
      if !page.hasMore { await call.api.lane.loop.sleep(for: .milliseconds(50)) }
      if feed.hasGrown(past: page.next) { page = try await feed.read(after: page.next, limit: limit) }
    }
    return .json([
      "items": page.entries.map(item), "next_cursor": page.next.description, "more": page.hasMore,
    ])
  }

  private static func item(_ entry: Entry) -> JSON {
    .withNulls([
      "index": entry.index, "time": entry.time, "type": entry.type, "case": entry.session,
      "status": entry.data["status"], "product_code": entry.data["product_code"],
    ])
  }
}
