// What keeps the audit log trustworthy. `Auditor` runs `audit check`, `Restorer` runs `audit restore`, `KeyCustodian`
// rotates keys, `LogPublisher` and `LogBrowser` give out proofs and entries, and `Alerts` tells the operator.
import AuditLog
import Basics
import EventLoop
import JSON
import Ledger
import Metrics
import Records
import Synchronization
import Systemd
import WORMCopy

/// Raises alerts: a journal record for the SIEM, and an audit entry.
package final class Alerts: Sendable {
  private struct Window {
    var end = Deadline.after(.minutes(1))
    var raised = 0
  }

  package static let integrity = "E_INTEGRITY"
  private static let perMinute = 10
  package static let count = Meter(
    counter: "vitakyc_alerts_total", "Security alerts, including those only counted.", labels: ["code"],
    starting: ["E_AUTH_INVALID", "E_USER_MISMATCH", "E_INTEGRITY", "E_SEALING", "E_CLOCK_SKEW"].map { [$0] })

  private let log: Log
  private let journal: Journal
  private let windows = Mutex<[String: Window]>([:])
  /// Entries that the log could not take yet. The journal already has them.
  private let unwritten = Mutex<[EntryDraft]>([])
  private let reported = Mutex(BoundedCache<String, Deadline>(capacity: 4096))

  package init(log: Log, journal: Journal) {
    self.log = log
    self.journal = journal
  }

  /// For alerts that anyone on the internet can cause. Past ten of one code in a minute, they are only counted.
  /// `reason` must be our own wording, never text from the request.
  package func raise(_ code: String, reason: String, by actor: Actor, session: String?, request: String?)
    async
  {
    Self.count.add(to: code)
    let hasRoom = windows.withLock { windows in
      windows[code, default: Window()].raised += 1
      return windows[code]!.raised <= Self.perMinute
    }
    guard hasRoom else { return }
    await write(SecurityAlert(code: code, reason: reason, requestID: request), by: actor, session: session)
  }

  /// Tells the operator why storage failed. Tampering is an alert each time that a caller meets it, but only
  /// once an hour for a background job that meets it `repeatedly`.
  package func report(_ error: any Error, repeatedly: Bool = false) async {
    switch error {
    case let fault as Tampering where fault.isIsolated:
      guard !repeatedly || isNews(fault.description) else { return }
      Self.count.add(to: Self.integrity)
      await write(
        SecurityAlert(code: Self.integrity, reason: fault.description), by: .system, session: fault.session)
    case is Tampering:
      // Not all tampering halts the log: an altered old entry, for one, stops no write.
      let reason = log.isHaltedByTampering ? "the log failed its checks, and writes were stopped" : "\(error)"
      await reportStop(Self.integrity, error, logging: reason)
    case is ArchiveFault:
      await reportStop("E_SEALING", error, logging: "the sealed folder cannot be read or written")
    case is ClockSkew:
      await reportStop("E_CLOCK_SKEW", error, logging: "the clock is over 60 s from the database's")
    default: journal.recordSparingly(.error, "store.unavailable", "\(error)")
    }
  }

  /// Reports a lasting fault, which may keep its own entry from being written until it is repaired.
  private func reportStop(_ code: String, _ error: any Error, logging reason: String) async {
    Self.count.add(to: code)
    // Ignore digits when comparing, since each attempt on a full disk names a file with a new number.
    let topic = "\(error)".filter { !$0.isNumber }
    journal.recordSparingly(.error, "security.alert", "\(error)", ["alert": code], topic: topic)
    if isNews(reason) {
      await append(EntryDraft(.securityAlert(SecurityAlert(code: code, reason: reason)), actor: .system))
    }
  }

  /// Writes what the log could not take before, and one entry for each code whose minute is over, or for every
  /// code when the daemon stops.
  package func summarise(all: Bool = false) async {
    while let entry = unwritten.withLock({ $0.isEmpty ? nil : $0.removeFirst() }) {
      guard (try? await log.append(entry)) == nil else { continue }
      unwritten.withLock { $0.insert(entry, at: 0) }
      break
    }
    let ended = windows.withLock { windows in
      let ended = windows.filter { all || $0.value.end.hasPassed }
      for code in ended.keys { windows[code] = nil }
      return ended
    }
    for (code, window) in ended where window.raised > Self.perMinute {
      let count = window.raised - Self.perMinute
      let summary = SecurityAlert(code: code, reason: "\(count) more alerts of this kind", summarised: count)
      await write(summary, by: .system, session: nil)
    }
  }

  private func write(_ alert: SecurityAlert, by actor: Actor, session: String?) async {
    let fields: JSON = [
      "request_id": alert.requestID, "count": alert.summarised,
      "summary": alert.summarised == nil ? nil : true,
      "alert": alert.code, "session": session,
    ]
    journal.record(alert.code == Self.integrity ? .error : .warning, "security.alert", alert.reason, fields)
    await append(EntryDraft(.securityAlert(alert), actor: actor, session: session))
  }

  private func append(_ entry: EntryDraft) async {
    guard (try? await log.append(entry)) == nil else { return }
    unwritten.withLock { if $0.count < 10_000 { $0.append(entry) } }
  }

  private func isNews(_ reason: String) -> Bool {
    reported.withLock { reported in
      guard reported.value(for: reason)?.hasPassed ?? true else { return false }
      reported.insert(.after(.minutes(60)), for: reason)
      return true
    }
  }
}

extension Alerts {
  /// For a fault that a background job meets at each run.
  package func reportOnce(_ fault: Tampering) async { await report(fault, repeatedly: true) }

  /// Reports the rows that are forged, and gives the others.
  @discardableResult
  package func genuine(_ rows: [Result<StoredSession, Tampering>]) async -> [StoredSession] {
    for case .failure(let fault) in rows { await report(fault, repeatedly: true) }
    return rows.compactMap { try? $0.get() }
  }
}
