import AuditLog
import Basics
import EventLoop
import JSON
import Synchronization
import Systemd

/// Raises alerts: a journal record for the SIEM, and an audit entry.
package final class Alerts: Sendable {
  private struct Window {
    var end = Deadline.after(.minutes(1))
    var raised = 0
    /// Alerts that have no entry of their own, because there were too many or the log could not be written.
    var counted = 0
  }

  package static let integrity = "E_INTEGRITY"
  private static let sealing = "E_SEALING"
  private static let perMinute = 10

  private let log: Log
  private let journal: Journal
  private let windows = Mutex<[String: Window]>([:])
  private let reported = Mutex(BoundedCache<String, Deadline>(capacity: 4096))

  package init(log: Log, journal: Journal) { (self.log, self.journal) = (log, journal) }

  /// For what anyone on the internet can cause. Past ten of one code in a minute, alerts are only counted.
  /// `reason` must be our own wording, never text from the request.
  package func raise(_ code: String, reason: String, by actor: Actor, session: String?, request: String) async
  {
    let hasRoom = windows.withLock { windows in
      windows[code, default: Window()].raised += 1
      return windows[code]!.raised <= Self.perMinute
    }
    guard hasRoom else { return count(1, of: code) }
    await write(code, reason: reason, by: actor, session: session, fields: ["request_id": request])
  }

  /// Tells the operator why the store failed. Tampering is an alert each time that a caller meets it; a task
  /// that meets it `repeatedly` raises it once an hour.
  package func report(_ error: any Error, repeatedly: Bool = false) async {
    switch error {
    case let fault as Tampering where fault.session != nil:
      guard !repeatedly || isNews(fault.description) else { return }
      await write(Self.integrity, reason: fault.description, by: .system, session: fault.session, fields: [:])
    // The log itself cannot be written.
    case is Tampering:
      journal.recordSparingly(.error, "security.alert", "\(error)", ["alert": Self.integrity])
    case is SealingFault:
      journal.recordSparingly(.error, "security.alert", "\(error)", ["alert": Self.sealing])
      guard isNews(Self.sealing) else { return }
      await append(
        Self.sealing, reason: "the sealed folder cannot be read or written", by: .system, session: nil,
        fields: [:])
    case is ClockSkew:
      journal.recordSparingly(.error, "security.alert", "\(error)", ["alert": "E_CLOCK_SKEW"])
    default: journal.recordSparingly(.error, "store.unavailable", "\(error)")
    }
  }

  /// Writes one entry for each code whose minute is over, or for every code when the daemon stops.
  package func summarise(all: Bool = false) async {
    let ended = windows.withLock { windows in
      let ended = windows.filter { all || $0.value.end.hasPassed }
      for code in ended.keys { windows[code] = nil }
      return ended
    }
    for (code, window) in ended where window.counted > 0 {
      let reason = "\(window.counted) more alerts of this kind"
      let fields: JSON = ["count": window.counted, "summary": true]
      await write(
        code, reason: reason, by: .system, session: nil, fields: fields, standingFor: window.counted)
    }
  }

  private func write(
    _ code: String, reason: String, by actor: Actor, session: String?, fields: JSON,
    standingFor alerts: Int = 1
  ) async {
    var record = fields
    (record["alert"], record["session"]) = (code.json, session.json)
    journal.record(code == Self.integrity ? .error : .warning, "security.alert", reason, record)
    await append(code, reason: reason, by: actor, session: session, fields: fields, standingFor: alerts)
  }

  private func append(
    _ code: String, reason: String, by actor: Actor, session: String?, fields: JSON,
    standingFor alerts: Int = 1
  ) async {
    var data = fields
    (data["code"], data["reason"]) = (code.json, reason.json)
    do {
      try await log.append(EntryDraft(type: "security.alert", actor: actor, session: session, data: data))
    } catch {
      count(alerts, of: code)
    }
  }

  private func count(_ alerts: Int, of code: String) {
    windows.withLock { $0[code, default: Window()].counted += alerts }
  }

  private func isNews(_ reason: String) -> Bool {
    reported.withLock { reported in
      guard reported.value(for: reason)?.hasPassed ?? true else { return false }
      reported.insert(.after(.minutes(60)), for: reason)
      return true
    }
  }
}
