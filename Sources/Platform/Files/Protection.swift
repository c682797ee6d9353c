import Basics
import CLinux
import Glibc

extension Path {
  package var isReadOnly: Bool { status.map { $0.st_mode & 0o222 == 0 } ?? false }

  /// The device and inode, which tell this file from another that later takes its name.
  package var identity: [UInt]? { status.map { [UInt($0.st_dev), UInt($0.st_ino)] } }

  package func setMode(_ mode: mode_t) throws {
    guard chmod(description, mode) == 0 else { throw Failure.system("change the mode of \(self)") }
  }

  /// Has the kernel refuse, even to root, any change to a file or any removal from a folder. Needs
  /// `CAP_LINUX_IMMUTABLE`. False if it was already so.
  package func makeImmutable() throws -> Bool {
    let descriptor = open(description, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)
    guard descriptor >= 0 else { throw Failure.system("open \(self)") }
    defer { close(descriptor) }
    let result = add_inode_flag(descriptor, isFolder ? FS_APPEND_FL : FS_IMMUTABLE_FL)
    guard result >= 0 else { throw Failure.system("set the immutable flag of \(self)") }
    return result == 1
  }
}
