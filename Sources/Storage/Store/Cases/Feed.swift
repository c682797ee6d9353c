import AuditLog
import Basics
import Crypto
import JSON
import Onboarding

/// A place in the log, with enough of the root there to tell one branch from another.
package struct FeedCursor: Sendable, Equatable, CustomStringConvertible {
  let size: Int
  private let root: String

  init(_ tree: Frontier) { (size, root) = (tree.size, tree.root.bytes.prefix(12).hex) }

  package init?(_ text: String) {
    let parts = text.split(separator: ".")
    guard parts.count == 2, parts[0].count <= 18, let size = Int(digits: parts[0]),
      let root = Bytes(hex: String(parts[1])), root.count == 12
    else { return nil }
    (self.size, self.root) = (size, root.hex)
  }

  package static let start = FeedCursor(Frontier())

  package var description: String { "\(size).\(root)" }
}

/// What the core system follows. It goes through every entry and holds them against the signed head, since an
/// index would let whoever runs the database leave one out.
package struct Feed: Sendable {
  package struct Page: Sendable {
    package var entries: [Entry] = []
    package var next: FeedCursor
    /// The log goes on past `next`.
    package var hasMore = false
  }

  /// About half a second of reading.
  private static let longestScan = 200_000
  private static let statusField = "\"status\":".bytes
  private static let loss = "\"\(Restorer.lossType)\"".bytes

  private let store: Store
  private let source: LogReader

  package init(_ store: Store, lane: Store.Lane) { (self.store, source) = (store, lane.entries) }

  /// Answered from memory, so that a long poll asks nothing of the database.
  package func hasGrown(past cursor: FeedCursor) -> Bool {
    store.sealer.checkpoint?.tree.size ?? 0 > cursor.size
  }

  /// Covers all that was acknowledged before the call, up to `limit` items.
  package func read(after cursor: FeedCursor, limit: Int) async throws -> Page {
    let head = try await store.log.inspect().frontier
    try await store.sealer.waitUntilSealed(head.size)
    var tree = try await source.frontier(at: cursor.size, of: head)
    guard FeedCursor(tree) == cursor else {
      throw Refusal(
        .stateConflict, field: "cursor",
        "is from a history that this log does not have, as after a restore; read again from an empty cursor")
    }
    var page = Page(next: cursor)
    let end = min(head.size, cursor.size + Self.longestScan)
    while tree.size < end, page.entries.count < limit {
      for line in try await source.lines(tree.size..<min(end, tree.size + 1024))
      where page.entries.count < limit {
        tree.append(Merkle.leaf(line[...]))
        if let entry = Self.item(in: line[...]) { page.entries.append(entry) }
      }
    }
    guard try await source.does(head, extend: tree) else {
      throw Tampering("an entry from \(cursor.size) to \(tree.size - 1) is not what was signed")
    }
    (page.next, page.hasMore) = (FeedCursor(tree), tree.size < head.size)
    return page
  }

  /// Looking for the words first spares parsing most lines.
  private static func item(in line: ArraySlice<UInt8>) -> Entry? {
    guard line.holds(statusField) || line.holds(loss), let entry = Entry(line: line) else { return nil }
    let changesStatus = entry.state != nil && entry.previous != nil && !entry.data["status"].isNull
    return changesStatus || entry.type == Restorer.lossType ? entry : nil
  }
}
