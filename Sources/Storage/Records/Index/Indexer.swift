import AuditLog
import Basics
import EventLoop
import Files
import Keys
import Ledger
import SQLite
import Synchronization
import WORMCopy

/// Reads the log into the session index, in steps of about a second, one call at a time. Lines come from this
/// process's own commits, from the database, or from the WORM copy when the index is empty or the database's
/// lines are not the signed ones. Whatever their source, the index is trusted only once their Merkle tree is
/// that of a signed head.
actor Indexer {
  private enum Opening {
    case asItIs, afresh, done
  }

  private struct Replay: Sendable {
    var lines: WORMLines
    let start: Int
    let end: Frontier
  }

  /// The state that readers consult between two steps.
  struct Standing {
    var isCurrentUntil = Deadline.now
    /// Why the index is being rebuilt, until the operator has been told.
    var rebuildReason: String?
    var mustRebuild = false
  }

  nonisolated let standing = Mutex(Standing())
  private let file: IndexFile
  private let log: Log
  private let reader: LogReader
  private let keys: Keyring
  private let wormFolder: Path
  private var opening = Opening.asItIs
  private var tree = Frontier()
  private var head: LogHead?
  private var replay: Replay?
  /// Set once a replay of the whole folder has failed, so that the next build reads the database.
  private var isWORMFolderUnfit = false
  /// After a restore the WORM copy may still end on the abandoned entries, so the next build reads the
  /// database.
  private var hasChangedBranch = false

  init(_ file: IndexFile, log: Log, reader: LogReader, keys: Keyring, wormFolder: Path) {
    self.file = file
    self.log = log
    self.reader = reader
    self.keys = keys
    self.wormFolder = wormFolder
  }

  /// Nothing is served from the index until it has been built again.
  nonisolated func discard(because reason: String) {
    standing.withLock { $0 = Standing(rebuildReason: reason, mustRebuild: true) }
  }

  /// True if the index now covers all that was committed before the call.
  func step() async throws -> Bool {
    do {
      guard try await advance(until: .after(.seconds(1))) else { return false }
      return standing.withLock { standing in
        if !standing.mustRebuild { standing.isCurrentUntil = .after(.seconds(2)) }
        return !standing.mustRebuild
      }
    } catch let error as SQLiteError where error.isDamage && opening != .afresh {
      discard(because: error.description)
      return false
    } catch let fault as Tampering {
      standing.withLock { $0.isCurrentUntil = .now }
      throw fault
    }
  }

  private func advance(until pause: Deadline) async throws -> Bool {
    if try await file.wasRemoved() { discard(because: "its file was removed") }
    if standing.withLock({ exchange(&$0.mustRebuild, with: false) }) { opening = .afresh }
    if opening != .done { try await open() }
    guard try await replayWORMCopy(until: pause) else { return false }

    // Only the log's writer knows whether the log extends the WORM copy.
    if head == nil || log.isHaltedByTampering { try await requireLogExtendsWORMCopy() }
    try await addOwnLines()
    let head = try await reader.head(keys: keys, known: head)
    do {
      guard try await addLines(upTo: head, until: pause) else { return false }
    } catch let fault as Tampering {
      try await recover(from: fault, under: head)
      return false
    }
    self.head = head
    isWORMFolderUnfit = false
    return true
  }

  private func open() async throws {
    tree = try await file.open(afresh: opening == .afresh)
    opening = .done
    head = nil
    replay = tree.size == 0 && !exchange(&hasChangedBranch, with: false) ? await replayOfWORMCopy() : nil
  }

  /// A wrong clock or a missing standby stops writes, and is no reason to stop reads.
  private func requireLogExtendsWORMCopy() async throws {
    do { try await log.inspect() } catch let error where !(error is Tampering) {}
  }

  private func addOwnLines() async throws {
    guard case let lines = log.ownCommits.lines(following: tree.size), !lines.isEmpty else { return }
    try await add(lines, giving: offLoop { [tree] in tree.appending(lines) })
  }

  private func addLines(upTo head: LogHead, until pause: Deadline) async throws -> Bool {
    guard tree.size <= head.size else { throw notExtended }
    while tree.size < head.size {
      guard !pause.hasPassed else { return false }
      let lines = try await reader.lines(tree.size..<min(head.size, tree.size + LogReader.pageSize))
      let grown = try await offLoop { [tree] in tree.appending(lines) }
      guard try await reader.does(head.frontier, extend: grown) else {
        throw Tampering("an entry from \(tree.size) to \(grown.size - 1) is not what was signed")
      }
      try await add(lines, giving: grown)
    }
    guard tree == head.frontier else { throw notExtended }
    return true
  }

  private var notExtended: Tampering {
    Tampering("the log no longer extends the \(tree.size) entries that were indexed")
  }

  /// Either the database's lines were altered, or the index is of another history than the log's.
  private func recover(from fault: Tampering, under head: LogHead) async throws {
    // This throws after a rollback, so the index never follows the database back.
    try await log.inspect()
    if let archived = await replayOfWORMCopy() {
      replay = archived
    } else if try await reader.does(head.frontier, extend: tree) {
      throw fault
    } else if try await reader.frontier(at: tree.size, of: head.frontier) != tree {
      // The writer accepts the log, so a restore abandoned entries that the index had read, or the file is
      // another installation's.
      if file.isOwner { try log.requireRunning() }
      hasChangedBranch = true
      log.ownCommits.forget(below: .max)
      discard(because: "it is not of this log's history")
    }
  }

  /// Nil if the WORM copy has nothing more than the index, or cannot be read, which the archiver reports.
  private func replayOfWORMCopy() async -> Replay? {
    guard !isWORMFolderUnfit else { return nil }
    return try? await offLoop { [wormFolder, keys, tree] in
      let folder = try WORMFolder(wormFolder, keys: keys)
      guard folder.frontier.size > tree.size else { return nil }
      return Replay(lines: WORMLines(folder, from: tree.size), start: tree.size, end: folder.frontier)
    }
  }

  /// True if there is nothing left to replay.
  private func replayWORMCopy(until pause: Deadline) async throws -> Bool {
    guard let start = replay?.start else { return true }
    standing.withLock { $0.isCurrentUntil = .now }
    while let current = replay, tree.size < current.end.size {
      guard !pause.hasPassed else { return false }
      let page = try? await offLoop { [tree] in
        var rest = current
        let count = min(4 * LogReader.pageSize, current.end.size - tree.size)
        let lines = try (0..<count).map { _ in Bytes(try rest.lines.next()) }
        return (lines: lines, tree: tree.appending(lines), rest: rest)
      }
      guard let page else { break }
      // The reader cannot go back, so if this page is not stored the replay must start again.
      do { try await add(page.lines, giving: page.tree) } catch {
        opening = .asItIs
        throw error
      }
      replay = page.rest
    }
    guard replay.take()?.end != tree else { return true }
    isWORMFolderUnfit = start == 0
    discard(because: "the entries of \(wormFolder) from \(start) on do not lead to its last checkpoint")
    return false
  }

  private func add(_ lines: [Bytes], giving grown: Frontier) async throws {
    try await file.add(offLoop { lines.compactMap { SessionChange(line: $0[...]) } }, upTo: grown)
    tree = grown
    log.ownCommits.forget(below: grown.size)
  }
}
