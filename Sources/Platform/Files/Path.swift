// The file system. `Path` names and inspects files, and changes them durably and atomically. `FileReader`,
// `LineReader` and `FileWriter` stream them in constant memory.
import Basics
import CLinux
import Glibc

/// An absolute path, and the reading of what is there. Every call blocks, so a loop goes through `offLoop`.
package struct Path: Sendable, Hashable, CustomStringConvertible {
  package let description: String

  /// A relative `text` is taken from `base`, or else from the working folder.
  package init(_ text: String, relativeTo base: Path? = nil) {
    let whole = text.hasPrefix("/") ? text : "\(base?.description ?? Self.workingFolder)/\(text)"
    description = "/" + whole.split(separator: "/").filter { $0 != "." }.joined(separator: "/")
  }

  private static var workingFolder: String {
    guard let folder = getcwd(nil, 0) else { return "/" }
    defer { free(folder) }
    return String(cString: folder)
  }

  package static func / (folder: Path, name: String) -> Path { Path("\(folder)/\(name)") }

  package var name: String { String(description.split(separator: "/").last ?? "") }
  package var parent: Path { Path("/" + description.split(separator: "/").dropLast().joined(separator: "/")) }

  /// The path with every symbolic link followed; nil if nothing is there.
  package var resolved: Path? {
    guard let real = realpath(description, nil) else { return nil }
    defer { free(real) }
    return Path(String(cString: real))
  }

  package var status: stat? {
    var status = stat()
    return stat(description, &status) == 0 ? status : nil
  }

  package var exists: Bool { status != nil }
  package var isFolder: Bool { status.map { $0.st_mode & S_IFMT == S_IFDIR } ?? false }

  /// Of the file system that holds it, in bytes.
  package var space: (free: Int, total: Int)? {
    var volume = statvfs()
    guard statvfs(description, &volume) == 0 else { return nil }
    return (
      Int(clamping: volume.f_bavail * volume.f_frsize), Int(clamping: volume.f_blocks * volume.f_frsize)
    )
  }

  /// The names in a folder, sorted.
  package func children() throws -> [String] {
    guard let folder = opendir(description) else { throw Failure.system("list \(self)") }
    defer { closedir(folder) }
    var names: [String] = []
    while let entry = readdir(folder) {
      let name = UnsafeRawPointer(entry) + MemoryLayout<dirent>.offset(of: \.d_name)!
      names.append(String(cString: name.assumingMemoryBound(to: CChar.self)))
    }
    return names.filter { $0 != "." && $0 != ".." }.sorted()
  }

  /// A whole small file. The limit turns a wrong path, such as a device or an archive, into an error.
  package func read(limit: Int = 16 << 20) throws -> Bytes {
    let file = try FileReader(self)
    var content = Bytes()
    while let block = try file.nextBlock() {
      content += block
      guard content.count <= limit else { throw Failure.finding("\(self) is larger than \(limit) bytes") }
    }
    return content
  }

  /// A text file, however its editor saved it.
  package func readText() throws -> String {
    guard let text = String(savedFile: try read()) else {
      throw Failure.finding(
        "\(self) is neither UTF-8 text nor UTF-16 with a byte order mark; save it as UTF-8")
    }
    return text
  }
}
