import Basics
import ExportFormat
import Files
import Synchronization

/// Where an export's files are written: a `Draft` of a folder, or `UnnamedFiles` for a download.
package protocol ExportFiles: Sendable {
  /// The files so far.
  var names: [String] { get }

  /// Where a file can be read back.
  func path(of name: String) -> Path
  /// The caller syncs it.
  func open(_ name: String) throws -> FileWriter
  /// Takes back all that was written, to start again.
  func clear() throws
  /// Called once the export is whole and verified.
  func publish() throws
}

extension ExportFiles {
  func add(_ name: String, _ content: Bytes) throws {
    let file = try open(name)
    try file.write(content)
    try file.sync()
  }
}

/// Files that are in no folder, so that no decrypted data outlives the daemon, however it ends.
final class UnnamedFiles: ExportFiles {
  private let folder: Path
  private let files = Mutex<[String: UnnamedFile]>([:])

  /// `folder` only chooses the file system.
  init(in folder: Path) { self.folder = folder }

  var names: [String] { files.withLock { $0.keys.sorted() } }

  func path(of name: String) -> Path {
    guard let file = files.withLock({ $0[name] }) else { preconditionFailure("the file was never written") }
    return file.path
  }

  func open(_ name: String) throws -> FileWriter {
    let file = try UnnamedFile(in: folder)
    files.withLock { $0[name] = file }
    return try FileWriter(appendingTo: file.path)
  }

  func clear() { files.withLock { $0 = [:] } }

  /// They are sent from where they are.
  func publish() {}
}
