import AuditLog
import Basics
import Crypto
import JSON
import Ledger

/// Which entries to show. A nil member lets every entry through.
package struct EntryFilter: Sendable {
  /// A type, or a family of them if it ends in a dot.
  package var type: String?
  package var actor: String?
  package var session: String?
  package var from: Timestamp?
  package var before: Timestamp?

  package init() {}

  fileprivate func admits(_ entry: Entry) -> Bool {
    let isOfType =
      type.map { $0.hasSuffix(".") ? entry.typeName.hasPrefix($0) : entry.typeName == $0 } ?? true
    return isOfType && entry.actor == actor ?? entry.actor && entry.session == session ?? entry.session
  }
}

/// The log for people to read. Each entry that it gives is proved against the signed head. Only an export or
/// `audit check` shows that none was left out.
package struct LogBrowser: Sendable {
  package struct Page: Sendable {
    /// Newest first.
    package let entries: [Entry]
    /// The lowest index that was looked at, if there are earlier ones to look at.
    package let next: Int?
    package let reached: Timestamp?
  }

  /// What one request reads at most, since neither the actor nor most types have an index.
  private static let window = 200_000
  private static let longestTimeline = 300
  private static let routine: [EntryType] = [
    .caseViewed, .evidenceViewed, .uploadCompleted, .uploadDeleted, .challengeIssued, .sessionResumed,
    .stepRecorded, .linkIssued, .linkRedeemed,
  ]

  private let log: Log
  private let reader: LogReader

  package init(log: Log, reader: LogReader) {
    self.log = log
    self.reader = reader
  }

  package func entries(_ filter: EntryFilter, below cursor: Int?, limit: Int) async throws -> Page {
    let tree = try await log.inspect().checkpoint.tree
    let first = try await firstIndex(from: filter.from, in: tree) ?? 0
    let end = min(cursor ?? .max, try await firstIndex(from: filter.before, in: tree) ?? tree.size)
    let start = filter.session == nil ? max(first, end - Self.window) : first
    let lines = try await reader.lines(
      in: start..<max(start, end), type: filter.type, actor: filter.actor, session: filter.session,
      limit: limit + 1)
    let entries = try await reader.prove(Array(lines.prefix(limit)), in: tree)
    let next = lines.count > limit ? entries.last?.index : start > first ? start : nil
    let reached: Timestamp? = if let next { try await time(at: next) } else { nil }
    return Page(entries: entries.filter(filter.admits), next: next, reached: reached)
  }

  package func count(from start: Timestamp?, before end: Timestamp?) async throws -> Int {
    let tree = try await log.inspect().checkpoint.tree
    let first = try await firstIndex(from: start, in: tree) ?? 0
    return try await (firstIndex(from: end, in: tree) ?? tree.size) - first
  }

  /// A session's entries, oldest first. When they are too many, the oldest routine ones are only counted.
  package func timeline(of id: String) async throws -> (entries: [Entry], omitted: Int) {
    let found = try await reader.lines(ofSession: id, sparing: Self.routine, limit: Self.longestTimeline)
    let entries = try await reader.prove(found.lines, in: log.inspect().checkpoint.tree)
    return (entries.filter { $0.session == id }.sorted { $0.index < $1.index }, found.omitted)
  }

  /// The first entry at or after `start`; the log's size if there is none.
  private func firstIndex(from start: Timestamp?, in tree: TreeHead) async throws -> Int? {
    guard let start else { return nil }
    var low = 0
    var high = tree.size
    while low < high {
      let middle = (low + high) / 2
      if try await time(at: middle) >= start { high = middle } else { low = middle + 1 }
    }
    return low
  }

  private func time(at index: Int) async throws -> Timestamp {
    guard let entry = try await Entry(line: reader.lines(index..<index + 1)[0][...]) else {
      throw Tampering("the row of entry \(index) is not an entry")
    }
    return entry.time
  }
}
