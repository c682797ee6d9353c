import Basics
import Files
import Glibc

/// A user of this machine, as whom root can run a child.
package struct Account: Sendable {
  package let user: uid_t
  package let group: gid_t

  package static var isRoot: Bool { geteuid() == 0 }

  package init?(named name: String) {
    guard let entry = getpwnam(name)?.pointee else { return nil }
    user = entry.pw_uid
    group = entry.pw_gid
  }

  package func takeOwnership(of path: Path) throws {
    guard lchown(path.description, user, group) == 0 else {
      throw Failure.system("hand \(path) over to user \(user)")
    }
  }
}

extension Command {
  /// Wraps the command so that the kernel sends it `signal` (a name such as `TERM`) when this process dies.
  /// `posix_spawn` can neither ask for that nor change user, so `setpriv` does both and then executes the
  /// program.
  package func tethered(by signal: String, as account: Account? = nil) throws -> Command {
    guard let setpriv = Command.find("setpriv", alsoIn: ["/usr/bin"]) else {
      throw Failure("setpriv is not installed; it comes with the package util-linux")
    }
    let identity = account.map { ["--reuid=\($0.user)", "--regid=\($0.group)", "--clear-groups"] } ?? []
    var command = self
    command.program = setpriv
    command.arguments = identity + ["--pdeathsig=\(signal)", program.description] + arguments
    return command
  }
}
