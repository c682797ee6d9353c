import AuditLog
import Basics
import EventLoop
import Files
import Glibc

package struct ArchiveSettings: Sendable {
  package let folder: Path
  /// Write each flush as a new file, for a WORM mount that forbids appending.
  package var writesFilePerFlush = false
  /// The log stops taking writes once nothing could be archived for this long.
  package var longestLag = Duration.seconds(60)
  package var segmentBytes = 64 << 20
  package var segmentTime = Duration.minutes(60)

  package init(folder: Path) { self.folder = folder }
}

/// Writes segments. Only the process that holds the folder's lock has a writer. Every call blocks on the disk.
final class SegmentWriter {
  private struct OpenSegment {
    let path: Path
    let file: FileWriter
    let identity: [UInt]?
    let closesAt: Deadline
    var size = 0
  }

  private let settings: ArchiveSettings
  private let lock: FolderLock
  private let folderIdentity: [UInt]?
  private var sequence: Int
  private var open: OpenSegment?
  private var lastWritten: Path?

  init(_ settings: ArchiveSettings, lock: FolderLock, existing: [Segment]) {
    self.settings = settings
    self.lock = lock
    folderIdentity = settings.folder.identity
    sequence = existing.last?.sequence ?? 0
    lastWritten = existing.last?.path
    // Close a segment that a crash left open. It needs no repair, since what follows its last checkpoint is
    // ignored.
    if let lastWritten, !lastWritten.isReadOnly { try? lastWritten.setMode(0o444) }
  }

  deinit { closeSegment() }

  /// False once the folder was removed, replaced or unmounted: writes would go on into a file that nobody can find.
  var isInPlace: Bool {
    settings.folder.identity == folderIdentity && lastWritten?.exists != false
      && open?.path.identity == open?.identity
  }

  func append(_ lines: [Bytes], after tree: Frontier, under checkpoint: Checkpoint) throws {
    // The segment is put back only on success, so nothing is ever appended behind a half-written flush.
    var segment = try open.take() ?? openSegment(after: tree)
    let flush = Segment.flush(of: lines, under: checkpoint)
    do {
      try segment.file.write(flush)
      try segment.file.sync()
      if segment.size == 0 { try segment.path.parent.syncFolder() }
    } catch {
      // A full disk must not leave an empty file at each attempt.
      if segment.size == 0 { try? segment.path.remove() } else { try? segment.path.setMode(0o444) }
      throw error
    }
    segment.size += flush.count
    open = segment
    lastWritten = segment.path
    if settings.writesFilePerFlush || segment.size >= settings.segmentBytes { closeSegment() }
  }

  func closeIfDue() { if open?.closesAt.hasPassed == true { closeSegment() } }

  /// A read-only mode marks the segment as closed. On many WORM mounts it is also what makes the file
  /// immutable.
  func closeSegment() { try? open.take()?.path.setMode(0o444) }

  private func openSegment(after tree: Frontier) throws -> OpenSegment {
    sequence += 1
    var folder = settings.folder
    if settings.writesFilePerFlush {
      folder = folder / (sequence / 10_000).padded(to: 6)
      try folder.createFolder(mode: 0o755)
      handOver(folder)
    }
    let path = Segment(in: folder, sequence: sequence, first: tree.size).path
    let file = try FileWriter(creating: path, mode: 0o644)
    handOver(path)
    try file.write(Segment.opening(after: tree))
    return OpenSegment(
      path: path, file: file, identity: path.identity, closesAt: .after(settings.segmentTime))
  }

  /// Gives a file that a command wrote as root to the folder's owner, who must be able to write beside it and
  /// lock it. If the mount refuses, archiving goes on.
  private func handOver(_ path: Path) {
    guard geteuid() == 0, let folder = settings.folder.status else { return }
    _ = lchown(path.description, folder.st_uid, folder.st_gid)
  }
}
