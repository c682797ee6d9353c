import AuditLog
import Basics
import Crypto
import JSON
import Postgres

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
    let isOfType = type.map { $0.hasSuffix(".") ? entry.type.hasPrefix($0) : entry.type == $0 } ?? true
    return isOfType && entry.actor == actor ?? entry.actor && entry.session == session ?? entry.session
  }
}

/// The log for people to read. Each entry that it gives is proved against the signed head. That none is left out
/// is for an export or `audit check` to show.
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
  private static let routine = [
    "case.viewed", "evidence.viewed", "upload.completed", "upload.deleted", "challenge.issued",
    "session.resumed", "step.recorded",
  ]

  private let log: Log
  private let reader: LogReader

  package init(_ store: Store, lane: Store.Lane) { (log, reader) = (store.log, lane.entries) }

  package func entries(_ filter: EntryFilter, below cursor: Int?, limit: Int) async throws -> Page {
    let tree = try await log.inspect().checkpoint.tree
    let first = try await firstIndex(from: filter.from, in: tree) ?? 0
    let end = min(cursor ?? .max, try await firstIndex(from: filter.before, in: tree) ?? tree.size)
    let start = filter.session == nil ? max(first, end - Self.window) : first
    let conditions: [SQL?] = [
      filter.session.map { "session = \($0)" },
      filter.type.map { $0.hasSuffix(".") ? "starts_with(type, \($0))" : "type = \($0)" },
      filter.actor.map { "strpos(line, \("\"actor\":\($0.json.bytes.text)" as String)) > 0" },
    ]
    let rows = try await reader.pool.run(
      """
      SELECT line FROM vitakyc.audit_entries WHERE index >= \(start) AND index < \(end) \(SQL.each(conditions))
      ORDER BY index DESC LIMIT \(limit + 1)
      """)
    let entries = try await reader.prove(rows.prefix(limit).map { try $0[0] }, in: tree)
    let next = rows.count > limit ? entries.last?.index : start > first ? start : nil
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
    let rows = try await reader.pool.run(
      """
      SELECT line, count(*) OVER () FROM vitakyc.audit_entries WHERE session = \(id)
      ORDER BY type = ANY(\(array: Self.routine)), index DESC LIMIT \(Self.longestTimeline)
      """)
    let entries = try await reader.prove(rows.map { try $0[0] }, in: log.inspect().checkpoint.tree)
    return (
      entries.filter { $0.session == id }.sorted { $0.index < $1.index },
      (try rows.first?[1] ?? 0) - rows.count
    )
  }

  /// The first entry at or after `start`; the log's size if there is none.
  private func firstIndex(from start: Timestamp?, in tree: TreeHead) async throws -> Int? {
    guard let start else { return nil }
    var (low, high) = (0, tree.size)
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

extension LogReader {
  /// As `prove` for one line, but with one query for all their hashes.
  fileprivate func prove(_ lines: [Bytes], in tree: TreeHead) async throws -> [Entry] {
    let claims = try lines.map { line in
      guard let entry = Entry(line: line[...]), (0..<tree.size).contains(entry.index) else {
        throw Tampering("a row of the log is not an entry")
      }
      let siblings = Proofs.inclusionRanges(of: entry.index, inTreeOf: tree.size).map(Subtree.covering)
      return (entry: entry, leaf: Merkle.leaf(line[...]), siblings: siblings)
    }
    let needed = Array(Set(claims.flatMap { $0.siblings.joined() }))
    let known = Dictionary(uniqueKeysWithValues: try await zip(needed, hashes(of: needed)))
    return try claims.map { entry, leaf, siblings in
      let path = siblings.map { Merkle.root(of: $0.compactMap { known[$0] }) }
      guard Proofs.verifyInclusion(of: leaf, at: entry.index, in: tree, proof: path) else {
        throw Tampering("entry \(entry.index), or one near it, is not what was signed")
      }
      return entry
    }
  }
}
