import Archives
import Basics
import EventLoop
import ExportFormat
import Files

/// An export as a ZIP archive of one folder. The archive is made as it is sent, so it is never itself on disk or in
/// memory.
package struct ZippedFolder: Sendable {
  private let files: UnnamedFiles
  private let folder: String
  private let modified = Timestamp.now
  private var sizes: [String: Int] = [:]
  package private(set) var length = 0

  /// The reply states its length first, so the archive is made once here only to be measured.
  init(_ files: UnnamedFiles, named folder: String) throws {
    self.files = files
    self.folder = folder
    let writer = try ArchiveWriter(.zip)
    for name in files.names {
      let path = files.path(of: name)
      let size = try FileReader(path).size
      sizes[name] = size
      length += try writer.startFile(named: "\(folder)/\(name)", size: size, modified: modified).count
      let reader = try FileReader(path)
      while let block = try reader.nextBlock() { length += try writer.write(block).count }
    }
    length += try writer.finish().count
  }

  package func write(to send: (Bytes) async throws -> Void) async throws {
    let writer = try ArchiveWriter(.zip)
    for name in files.names {
      try await send(writer.startFile(named: "\(folder)/\(name)", size: sizes[name]!, modified: modified))
      let path = files.path(of: name)
      let reader = try await offLoop { try FileReader(path) }
      while let block = try await offLoop({ try reader.nextBlock() }) { try await send(writer.write(block)) }
    }
    try await send(writer.finish())
  }
}
