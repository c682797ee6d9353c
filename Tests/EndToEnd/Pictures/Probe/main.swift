// probe free|computing|running FOLDER: confines itself as a job does, and prints what it can still do.
// FOLDER holds the test's own file "secret" and socket "listener".
import CConfinement
import Confinement
import Glibc

func canConnect(to path: String) -> Bool {
  var address = sockaddr_un()
  address.sun_family = sa_family_t(AF_UNIX)
  withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
  return withUnsafeBytes(of: address) { bytes in
    let pointer = bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self)
    return connect(socket(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0), pointer, socklen_t(bytes.count)) == 0
  }
}

func canFork() -> Bool {
  let child = fork_process()
  if child == 0 { _exit(0) }
  return child > 0
}

let mode = CommandLine.arguments[1]
let folder = CommandLine.arguments[2]
if mode == "computing" { try Confinement.allowOnlyComputing() }
if mode == "running" { try Confinement.allowOnlyRunning("/usr/bin/true") }
let attempts = [
  "landlock": landlock_create(LANDLOCK_RUN_FILE) >= 0,
  "read": open("\(folder)/secret", O_RDONLY) >= 0,
  "library": open("/usr/bin/true", O_RDONLY) >= 0,
  "write": open("\(folder)/made", O_WRONLY | O_CREAT, 0o600) >= 0,
  "connect": canConnect(to: "\(folder)/listener"),
  "network": socket(AF_INET, Int32(SOCK_DGRAM.rawValue), 0) >= 0,
  "fork": canFork(),
  "signal": kill(getpid(), 0) == 0,
  "code": mmap(nil, 4096, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED,
]
for (name, isPossible) in attempts where isPossible { print(name) }
