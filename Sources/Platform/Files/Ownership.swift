import Basics
import Glibc

extension Path {
  /// Replaces a secret that a service must still read after root has written it. The file keeps its owner. It
  /// is shared with `group` if the folder is that group's, else with the group that could read it before.
  package func replaceSecret(with content: Bytes, sharingWith group: String) throws {
    let service = getgrnam(group).map(\.pointee.gr_gid).flatMap { $0 == parent.status?.st_gid ? $0 : nil }
    let readers = service ?? status.flatMap { $0.st_mode & 0o040 == 0 ? nil : $0.st_gid }
    let temporary = temporarySibling
    let unchanged = UInt32.max
    defer { try? temporary.remove() }
    try temporary.create(content, mode: 0o600)
    let owner = geteuid() == 0 ? status?.st_uid : nil
    guard chown(temporary.description, owner ?? unchanged, readers ?? unchanged) == 0 else {
      throw Failure.system("give \(self) its owner and group")
    }
    if readers != nil { try temporary.setMode(0o640) }
    try temporary.move(to: self, replacing: true)
  }

  /// Replaces a file that anyone may read, whatever the umask.
  package func publish(_ content: Bytes) throws {
    try replace(with: content, mode: 0o644)
    try setMode(0o644)
  }
}
