import AuditLog
import Basics
import EventLoop
import JSON
import Store
import Synchronization
import Systemd

/// What the daemon does besides answering.
final class Chores: Sendable {
  private let store: Store
  private let alerts: Alerts
  private let journal: Journal
  private let watchers: [KeySetWatcher]
  private let name: String
  private let journalled = Mutex<Checkpoint?>(nil)

  init(store: Store, alerts: Alerts, journal: Journal, watchers: [KeySetWatcher], name: String) {
    (self.store, self.alerts, self.journal, self.watchers, self.name) = (
      store, alerts, journal, watchers, name
    )
  }

  func start(on loop: EventLoop) -> [Task<Void, Never>] {
    let (sweeper, custodian) = (Sweeper(store, alerts: alerts), KeyCustodian(store))
    return [
      loop.every(.milliseconds(200)) { await self.attempt(self.store.sealer.step) },
      loop.every(.milliseconds(500)) { for watcher in self.watchers { await watcher.look() } },
      loop.every(.seconds(1)) { self.journalCheckpoint() },
      loop.every(.seconds(1)) { await self.alerts.summarise() },
      loop.every(.seconds(1)) { await self.attempt { try await custodian.announce(as: self.name) } },
      loop.every(.seconds(2)) { await self.attempt(sweeper.sweep) },
      loop.every(.seconds(30)) { await self.attempt { try await custodian.rewrapSessions() } },
    ]
  }

  /// Leaves nothing counted but unlogged, or committed but unsealed.
  func finish(on loop: EventLoop) async {
    try? await loop.wait(until: .after(.seconds(5))) {
      await self.alerts.summarise(all: true)
      await self.attempt(self.store.sealer.step)
      await self.store.sealer.release()
    }
    journalCheckpoint()
  }

  func attempt(_ work: () async throws -> Void) async {
    do { try await work() } catch { await alerts.report(error, repeatedly: true) }
  }

  /// A checkpoint that the SIEM keeps is out of the reach of the DBA, and of root on this machine.
  private func journalCheckpoint() {
    guard let checkpoint = store.sealer.checkpoint,
      journalled.withLock({ exchange(&$0, with: checkpoint) }) != checkpoint
    else { return }
    let fields: JSON = ["size": checkpoint.tree.size, "checkpoint": checkpoint.description]
    journal.record(.info, "audit.checkpoint", "sealed \(checkpoint.tree.size) entries", fields)
  }
}
