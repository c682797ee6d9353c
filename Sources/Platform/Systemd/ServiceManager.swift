// Talks to systemd. `ServiceManager` reports readiness, feeds the watchdog and takes over sockets. `Journal`
// is the structured log for operators.
import Basics
import CSystemd
import Glibc

/// What the daemon and systemd tell each other. Outside systemd, each call does nothing.
package enum ServiceManager {
  package static func ready(status: String) { notify("READY=1\nSTATUS=\(oneLine(status))") }
  package static func show(status: String) { notify("STATUS=\(oneLine(status))") }
  package static func stopping() { notify("STOPPING=1\nSTATUS=Finishing the requests in flight") }
  package static func feedWatchdog() { notify("WATCHDOG=1") }

  /// Must be followed by `ready`, whether the reload was taken or refused.
  package static func reloading() {
    var time = timespec()
    clock_gettime(CLOCK_MONOTONIC, &time)
    notify("RELOADING=1\nMONOTONIC_USEC=\(time.tv_sec * 1_000_000 + time.tv_nsec / 1000)")
  }

  /// How long systemd waits for `feedWatchdog`; nil if it does not.
  package static var watchdogPeriod: Duration? {
    var microseconds: UInt64 = 0
    return sd_watchdog_enabled(0, &microseconds) > 0 ? .microseconds(microseconds) : nil
  }

  /// The listening sockets that a socket unit has passed. Call it once.
  package static func takeListeners() throws -> [Int32] {
    let descriptors = (0..<max(0, sd_listen_fds(1))).map { SD_LISTEN_FDS_START + $0 }
    guard descriptors.allSatisfy({ sd_is_socket($0, AF_UNSPEC, Int32(SOCK_STREAM.rawValue), 1) > 0 }) else {
      throw Failure(
        "systemd passed something other than a listening socket; use ListenStream= with Accept=no")
    }
    return descriptors
  }

  /// Where `LoadCredential=` puts its files.
  package static var credentialsFolder: String? {
    getenv("CREDENTIALS_DIRECTORY").map { String(cString: $0) }
  }

  /// What `RuntimeDirectory=` made.
  package static var runtimeFolder: String? {
    getenv("RUNTIME_DIRECTORY").map { String(cString: $0) }
  }

  private static func notify(_ state: String) { sd_notify(0, state) }
  private static func oneLine(_ text: String) -> String {
    text.split(whereSeparator: \.isNewline).joined(separator: " ")
  }
}
