import Basics
import EventLoop
import Files
import JSON
import Systemd
import Tokens

/// Follows a key set's file. It compares content rather than waiting for events, so it works on any file system
/// and however the file is replaced.
actor KeySetWatcher {
  private let settings: TokenSettings
  private let journal: Journal
  private let use: @Sendable (KeySet) -> Void
  private var isUsable = true
  private var seen: Result<String, Failure>

  init(_ settings: TokenSettings, loaded: String, journal: Journal, use: @escaping @Sendable (KeySet) -> Void)
  {
    self.settings = settings
    seen = .success(loaded)
    self.journal = journal
    self.use = use
  }

  func look() async {
    defer { Vitals.keySets.set(isUsable ? 1 : 0, for: settings.section) }
    let (file, current): (Path, Result<String, Failure>)
    file = settings.keySetFile
    do { current = .success(try await offLoop { try file.readText() }) } catch {
      current = .failure(Failure("\(error)"))
    }
    guard exchange(&seen, with: current) != current else { return }
    do {
      let keys = try settings.keySet(from: current.get())
      use(keys)
      isUsable = true
      journal.record(
        .info, "jwks.loaded", "loaded \(file)", ["usable_keys": keys.keys.count { $0.problem == nil }])
    } catch {
      isUsable = false
      journal.record(.error, "jwks.refused", "\(error); the old keys are kept")
    }
  }
}
