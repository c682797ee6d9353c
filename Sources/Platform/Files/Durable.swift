import Basics
import CLinux
import Glibc

/// A buffered writer. The content is durable only once `sync` returns.
package final class FileWriter {
  private let path: Path
  private let descriptor: Int32
  private var pending = Bytes()

  /// Refuses to touch a file that is already there.
  package convenience init(creating path: Path, mode: mode_t = 0o640) throws {
    try self.init(path, flags: O_CREAT | O_EXCL, mode: mode)
  }

  package convenience init(appendingTo path: Path) throws { try self.init(path, flags: O_APPEND, mode: 0) }

  private init(_ path: Path, flags: Int32, mode: mode_t) throws {
    self.path = path
    descriptor = open(path.description, O_WRONLY | O_CLOEXEC | flags, mode)
    guard descriptor >= 0 else { throw Failure.system("write \(path)") }
  }

  deinit { close(descriptor) }

  package func write(_ bytes: some Collection<UInt8>) throws {
    pending += bytes
    if pending.count >= 256 << 10 { try flush() }
  }

  package func sync() throws {
    try flush()
    guard fdatasync(descriptor) == 0 else { throw Failure.system("write \(path)") }
  }

  private func flush() throws {
    defer { pending.removeAll(keepingCapacity: true) }
    var rest = pending[...]
    while !rest.isEmpty {
      let written = rest.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
      guard written >= 0 else { throw Failure.system("write \(path)") }
      rest = rest.dropFirst(written)
    }
  }
}

/// Changes to the file system. Each is atomic, and is on disk when it returns.
extension Path {
  /// Writes a file that must not exist yet.
  package func create(_ content: Bytes, mode: mode_t = 0o640) throws {
    try stage(content, mode: mode) { try $0.move(to: self) }
  }

  package func replace(with content: Bytes, mode: mode_t = 0o640) throws {
    try stage(content, mode: mode) { try $0.move(to: self, replacing: true) }
  }

  /// Creates a folder and those above it; one that exists is left as it is.
  package func createFolder(mode: mode_t = 0o750) throws {
    guard !isFolder else { return }
    try parent.createFolder(mode: 0o755)
    guard mkdir(description, mode) == 0 || isFolder else { throw Failure.system("create the folder \(self)") }
    try parent.syncFolder()
  }

  package func move(to destination: Path, replacing: Bool = false) throws {
    let flags = replacing ? 0 : RENAME_WITHOUT_REPLACING
    var result = renameat2(AT_FDCWD, description, AT_FDCWD, destination.description, flags)
    // NFS has no such flag.
    if result != 0, errno == EINVAL, !destination.exists {
      result = rename(description, destination.description)
    }
    guard result == 0 else { throw Failure.system("write \(destination)") }
    try destination.parent.syncFolder()
  }

  /// Removes a file, or a folder with all that it holds, without following links.
  package func remove() throws {
    if unlink(description) == 0 || errno == ENOENT { return }
    guard errno == EISDIR else { throw Failure.system("remove \(self)") }
    for child in try children() { try (self / child).remove() }
    guard rmdir(description) == 0 else { throw Failure.system("remove \(self)") }
  }

  package func syncFolder() throws {
    let folder = open(description, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
    guard folder >= 0 else { throw Failure.system("open the folder \(self)") }
    defer { close(folder) }
    guard fsync(folder) == 0 else { throw Failure.system("write to the folder \(self)") }
  }

  /// A hidden name beside this one, for work that is then moved into place.
  package var temporarySibling: Path { parent / ".\(name).\(UInt32.random(in: 0...UInt32.max)).partial" }

  private func stage(_ content: Bytes, mode: mode_t, publish: (Path) throws -> Void) throws {
    let temporary = temporarySibling
    defer { try? temporary.remove() }
    let file = try FileWriter(creating: temporary, mode: mode)
    try file.write(content)
    try file.sync()
    try publish(temporary)
  }
}
