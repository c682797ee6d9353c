import AuditLog
import Basics
import EventLoop
import Files
import Glibc

package struct ArchiveSettings: Sendable {
  package let folder: Path
  /// For a WORM mount that forbids appending.
  package var writesFilePerFlush = false
  /// Writes stop once nothing could be sealed for this long.
  package var longestLag = Duration.seconds(60)
  package var segmentBytes = 64 << 20
  package var segmentTime = Duration.minutes(60)

  package init(folder: Path) { self.folder = folder }
}

/// Writes segments. Only the process that holds the folder's lock has one. Every call blocks on the disk.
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
    (self.settings, self.lock, folderIdentity) = (settings, lock, settings.folder.identity)
    (sequence, lastWritten) = (existing.last?.sequence ?? 0, existing.last?.path)
    // One that a crash left open. Its last line that counts is already a checkpoint.
    if let lastWritten, !lastWritten.isReadOnly { try? lastWritten.setMode(0o444) }
  }

  deinit { closeSegment() }

  /// False once the folder was removed, replaced or unmounted: writes would go on into a file that nobody can find.
  var isInPlace: Bool {
    settings.folder.identity == folderIdentity && lastWritten?.exists != false
      && open?.path.identity == open?.identity
  }

  func append(_ lines: [Bytes], after tree: Frontier, under checkpoint: Checkpoint) throws {
    // Taken out, so that after a failure nothing is ever appended behind a half-written flush.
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
    (open, lastWritten) = (segment, segment.path)
    if settings.writesFilePerFlush || segment.size >= settings.segmentBytes { closeSegment() }
  }

  func closeIfDue() { if open?.closesAt.hasPassed == true { closeSegment() } }

  /// Taking the write permission away marks it closed, and is what commits a file on many WORM mounts.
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

  /// What a command seals as root goes to the folder's owner, who must be able to write beside it and lock it.
  /// A mount that refuses is no reason to stop sealing.
  private func handOver(_ path: Path) {
    guard geteuid() == 0, let folder = settings.folder.status else { return }
    _ = lchown(path.description, folder.st_uid, folder.st_gid)
  }
}
