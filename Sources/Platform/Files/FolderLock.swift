import Basics
import CLinux
import Glibc

/// A lock between processes. It lasts until this object and every child that inherited its descriptor are
/// gone, so a crash never leaves it behind.
package final class FolderLock: Sendable {
  package let descriptor: Int32

  /// Nil if another process holds it.
  package init?(_ folder: Path) throws {
    let descriptor = open(folder.description, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
    guard descriptor >= 0 else { throw Failure.system("open the folder \(folder)") }
    guard flock(descriptor, LOCK_EX | LOCK_NB) == 0 else {
      let code = errno
      close(descriptor)
      if code == EWOULDBLOCK { return nil }
      throw Failure.system("lock the folder \(folder)", code: code)
    }
    self.descriptor = descriptor
  }

  deinit { close(descriptor) }

  /// The folder as a child that inherits the descriptor can reach it, even where those above it are closed.
  package var pathThroughDescriptor: Path { Path("/proc/self/fd/\(descriptor)") }
}
