import AuditLog
import Basics
import Crypto
import EventLoop
import JSON
import Ledger
import Onboarding
import Records

/// A position in the log, with a prefix of the tree's root there, which detects a log that a restore has
/// changed.
package struct FeedCursor: Sendable, Equatable, CustomStringConvertible {
  package let size: Int
  private let root: String

  package init(_ tree: Frontier) {
    size = tree.size
    root = tree.root.bytes.prefix(12).hex
  }

  package init?(_ text: String) {
    let parts = text.split(separator: ".")
    guard parts.count == 2, parts[0].count <= 18, let size = Int(digits: parts[0]),
      let root = Bytes(hex: String(parts[1])), root.count == 12
    else { return nil }
    self.size = size
    self.root = root.hex
  }

  package static let start = FeedCursor(Frontier())

  package var description: String { "\(size).\(root)" }
}

/// The changes of status that the core system follows. It reads every entry and verifies them against the
/// signed head, since an index would let whoever runs the database leave one out.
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
  private static let loss = "\"\(EntryType.sessionLost.rawValue)\"".bytes

  private let log: Log
  private let archiver: Archiver
  private let source: LogReader
  private let loop: EventLoop

  package init(log: Log, archiver: Archiver, stores: Stores) {
    self.log = log
    self.archiver = archiver
    source = stores.entries
    loop = stores.loop
  }

  /// The next page. While it would be empty, this waits until the deadline, or until the daemon is stopping.
  package func follow(
    after cursor: FeedCursor, limit: Int, until deadline: Deadline, isStopping: () -> Bool
  ) async throws -> Page {
    var page = try await read(after: cursor, limit: limit)
    while page.entries.isEmpty, !deadline.hasPassed, !isStopping() {
      if !page.hasMore { await loop.sleep(for: .milliseconds(50)) }
      if hasGrown(past: page.next) { page = try await read(after: page.next, limit: limit) }
    }
    return page
  }

  /// Answered from memory, so that a long poll asks nothing of the database.
  private func hasGrown(past cursor: FeedCursor) -> Bool {
    archiver.checkpoint?.tree.size ?? 0 > cursor.size
  }

  /// Covers all that was acknowledged before the call, up to `limit` items.
  private func read(after cursor: FeedCursor, limit: Int) async throws -> Page {
    let head = try await log.inspect().frontier
    try await archiver.waitUntilArchived(head.size)
    var tree = try await source.frontier(at: cursor.size, of: head)
    guard FeedCursor(tree) == cursor else {
      throw Refusal.cursorFromOtherHistory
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
    page.next = FeedCursor(tree)
    page.hasMore = tree.size < head.size
    return page
  }

  /// Every entry of the feed states a status or is a loss, so most lines can be passed over without being parsed.
  private static func item(in line: ArraySlice<UInt8>) -> Entry? {
    guard line.holds(statusField) || line.holds(loss), let entry = Entry(line: line) else { return nil }
    return entry.isInFeed ? entry : nil
  }
}
