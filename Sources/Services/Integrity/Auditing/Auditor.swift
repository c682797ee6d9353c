import AuditLog
import Basics
import Crypto
import EventLoop
import Files
import Keys
import Ledger
import Records
import WORMCopy

/// `audit check`: holds the database's log against the signed head and the sealed copies, then every session
/// against the log. It writes nothing there, so it works when the log has been stopped, and beside live traffic.
package struct Auditor {
  package let keys: Keyring
  package let wormFolder: Path
  package let reader: LogReader
  /// Without the index, since this check is what would find the index wrong.
  package let sessions: Sessions
  package let uploads: Uploads
  package let lists: ListStore
  package let evidence: EvidenceScope
  package let startedAt = Timestamp.now
  package var report = CheckReport()

  package static func check(_ storage: Storage, reading evidence: EvidenceScope) async throws -> CheckReport {
    let stores = storage.backgroundStores
    let loop = stores.loop
    var auditor = Auditor(
      keys: storage.keys, wormFolder: storage.wormFolder, reader: stores.entries,
      sessions: stores.sessions.withoutIndex, uploads: stores.uploads, lists: storage.lists.contents,
      evidence: evidence)
    if let tally = try await auditor.checkLog(on: loop) {
      try await auditor.checkSessions(after: tally)
      try await auditor.checkLists(tally.lists)
    }
    return auditor.report
  }

  /// Gives the tally if the database's log is sound enough to hold sessions against.
  private mutating func checkLog(on loop: EventLoop) async throws -> LogTally? {
    let keys = keys
    let reader = reader
    let wormFolder = wormFolder
    // The folder first: what it holds was committed before the head is read.
    var sealed = try await report.noting(.sealedCopies) { try Self.verifiedFolder(wormFolder, keys: keys) }
    try keys.reload()
    let read = try await report.noting(.log) { try await reader.head(keys: keys) }
    let head = read?.head
    if let folder = sealed, let head {
      if try await isAbandoned(folder, under: head) {
        sealed = nil
      } else if folder.frontier.size > head.size {
        let sizes = "it has \(head.size) entries, and \(folder.frontier.size) were sealed"
        report.add(.log, "the log was rolled back: \(sizes)", entry: head.size)
      }
    }
    guard let size = head?.size ?? sealed?.frontier.size else { return nil }
    (report.entries, report.sealedEntries) = (size, sealed?.frontier.size ?? 0)

    let tally = try await tallyEntries(below: size, against: sealed)
    if let read, read.lastIndex >= size {
      report.add(
        .log, "entry \(read.lastIndex) lies beyond the signed head, so the appliance did not write it",
        entry: read.lastIndex)
    }
    if let tally, let head, tally.tree != head.frontier {
      let range = "from \(min(report.sealedEntries, size)) to \(size - 1)"
      report.add(.log, "the entries do not give the signed root: one \(range) was changed")
      return nil
    }
    report.finish(.log)
    if let sealed { try await requireSealing(of: size, after: sealed, on: loop) }
    return tally
  }

  private static func verifiedFolder(_ wormFolder: Path, keys: Keyring) throws -> WORMFolder {
    guard try wormFolder.isFolderOrThrows() else {
      throw Tampering("the sealed folder \(wormFolder) is missing", of: .wormCopy)
    }
    let folder = try WORMFolder(wormFolder, keys: keys)
    try folder.verify()
    return folder
  }

  /// A folder whose branch a restore gave up takes the log up again when its appliance starts.
  private func isAbandoned(_ folder: WORMFolder, under head: LogHead) async throws -> Bool {
    do { return try await reader.fork(from: folder.frontier, in: head.frontier) != nil } catch is Tampering {
      return false
    }
  }

  /// Nil at the first entry at fault: all that follows from it would only repeat the finding.
  private mutating func tallyEntries(below size: Int, against sealed: WORMFolder?) async throws -> LogTally? {
    var (tally, copies) = (LogTally(), sealed.map { WORMLines($0) })
    let sealedSize = sealed?.frontier.size ?? 0
    while tally.tree.size < size {
      let start = tally.tree.size
      // From far below zero at first, to meet a row put before the log's start.
      let rows = try await reader.filedLines(from: start == 0 ? Int.min : start, below: size)
      for position in 0..<max(1, rows.count) {
        let index = start + position
        let copy = index < sealedSize ? try copies?.next() : nil
        if let fault = try Self.fault(
          in: rows.dropFirst(position).first, at: index, sealed: copy, tally: &tally)
        {
          report.add(.log, fault, entry: index)
          return nil
        }
      }
      guard try await checkSubtrees(exchange(&tally.subtrees, with: []), sealedSize: sealedSize) else {
        return nil
      }
    }
    return tally
  }

  private static func fault(
    in row: LogReader.FiledLine?, at index: Int, sealed: ArraySlice<UInt8>?, tally: inout LogTally
  )
    throws -> String?
  {
    guard let row, row.index <= index else { return "entry \(index) is missing" }
    guard row.index == index else { return "a row was put before entry \(index)" }
    let line = row.line
    if let sealed, !sealed.elementsEqual(line) { return "entry \(index) differs from its sealed copy" }
    guard let entry = tally.add(line) else { return "the row of entry \(index) does not hold that entry" }
    guard row.type == entry.typeName, row.session == entry.session else {
      return "entry \(index) is filed under another type or session than its own"
    }
    return nil
  }

  /// Where no sealed copy says which entry was changed, the stored hashes narrow it down to sixteen.
  private mutating func checkSubtrees(_ expected: [(id: Subtree, hash: Digest)], sealedSize: Int) async throws
    -> Bool
  {
    let reader = reader
    guard let stored = try await report.noting(.log, { try await reader.hashes(of: expected.map(\.id)) })
    else { return false }
    guard let leaves = zip(expected, stored).first(where: { $0.hash != $1 })?.0.id.leaves else { return true }
    let range = "\(leaves.lowerBound) to \(leaves.upperBound - 1)"
    let fault =
      leaves.upperBound <= sealedSize
      ? "the stored hash over entries \(range)" : "an entry from \(range), or their stored hash,"
    report.add(.log, "\(fault) was changed", entry: leaves.lowerBound)
    return false
  }

  /// A running appliance is never more than a moment behind, and one that stopped cleanly is not behind at all.
  private mutating func requireSealing(of size: Int, after first: WORMFolder, on loop: EventLoop)
    async throws
  {
    var (folder, deadline) = (first, Deadline.after(.seconds(3)))
    while folder.frontier.size < size, !deadline.hasPassed {
      await loop.sleep(for: .milliseconds(100))
      try keys.reload()
      let later = try WORMFolder(folder.path, keys: keys, after: folder)
      if later.frontier.size > folder.frontier.size { deadline = .after(.seconds(3)) }
      folder = later
    }
    if case let first = folder.frontier.size, first < size {
      let advice = "its files were cut or removed, or its appliance is not running"
      report.add(.sealedCopies, "\(folder.path) lacks the entries from \(first) on: \(advice)", entry: first)
    }
    report.finish(.sealedCopies)
  }
}
