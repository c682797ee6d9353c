import Basics
import Glibc

extension Path {
  /// A new folder that only this user can enter. The caller removes it.
  package static func newTemporaryFolder() throws -> Path {
    let parent = getenv("TMPDIR").map { String(cString: $0) } ?? "/tmp"
    var name = Array("\(parent)/vitakyc-XXXXXX".utf8CString)
    guard mkdtemp(&name) != nil else { throw Failure.system("create a folder in \(parent)") }
    return Path(name.dropLast().map(UInt8.init(bitPattern:)).text)
  }
}
