import Foundation

#if canImport(Network)
  import Network
#endif

enum Device {
  /// As in `X-VitaKYC-SDK`.
  #if os(iOS)
    static let platform = "ios"
  #else
    static let platform = "swift"
  #endif

  static var osVersion: String {
    let version = ProcessInfo.processInfo.operatingSystemVersion
    return "\(version.majorVersion).\(version.minorVersion).\(version.patchVersion)"
  }

  /// Signs only: a jailbreak that hides itself shows none of them.
  static var isJailbroken: Bool {
    #if os(iOS) && !targetEnvironment(simulator) && !targetEnvironment(macCatalyst)
      let traces = [
        "/var/jb", "/Applications/Cydia.app", "/Applications/Sileo.app", "/Library/MobileSubstrate",
        "/etc/apt", "/bin/bash", "/usr/sbin/sshd",
      ]
      return !ProcessInfo.processInfo.isiOSAppOnMac
        && traces.contains { FileManager.default.fileExists(atPath: $0) }
    #else
      return false
    #endif
  }

  /// Calls `action` whenever a network becomes usable, where the system reports that. Returns a closure that
  /// stops watching.
  static func watchNetwork(_ action: @escaping @Sendable () -> Void) -> @Sendable () -> Void {
    #if canImport(Network)
      let monitor = NWPathMonitor()
      monitor.pathUpdateHandler = { if $0.status == .satisfied { action() } }
      monitor.start(queue: .global(qos: .utility))
      return { monitor.cancel() }
    #else
      return {}
    #endif
  }
}
