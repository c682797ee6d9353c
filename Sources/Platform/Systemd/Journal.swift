import Basics
import Dispatch
import Glibc
import JSON
import Synchronization

/// The operator's log: journald's fields under systemd, and otherwise one JSON line on standard error for each
/// record. No record holds personal data.
package final class Journal: Sendable {
  package enum Level: String, Sendable, JSONValue {
    case info, warning, error
  }

  private struct State {
    var queued = 0
    var dropped = 0
    var quietUntil: [String: (time: Timestamp, skipped: Int)] = [:]
  }

  private let state = Mutex(State())
  /// Standard error can block, and a loop must not.
  private let output = DispatchQueue(label: "journal")

  private let isNative = NativeJournal.isStandardError

  package init() {}

  /// `event` is a stable name to filter on; `message` is for people and may change.
  package func record(_ level: Level, _ event: String, _ message: String, _ fields: JSON = [:]) {
    let dropped: Int? = state.withLock { state in
      guard state.queued < 10_000 else {
        state.dropped += 1
        return nil
      }
      state.queued += 1
      return exchange(&state.dropped, with: 0)
    }
    guard let dropped else { return }
    var fields = fields
    if dropped > 0 { fields["records_dropped_before"] = dropped.json }
    let time = Timestamp.now
    let members = fields.members ?? []
    output.async {
      let message = Self.text(message, of: event, with: members)
      if !self.isNative || !NativeJournal.send(level, event, message, members) {
        let opening: JSON = ["time": time, "level": level, "event": event, "message": message]
        let line = JSON.object((opening.members ?? []) + members).bytes + [.newline]
        _ = write(STDERR_FILENO, line, line.count)
      }
      self.state.withLock { $0.queued -= 1 }
    }
  }

  /// Syslog carries a record's message and drops its fields, so the message repeats them. Each value is JSON,
  /// which keeps a checkpoint's lines on one.
  private static func text(_ message: String, of event: String, with fields: [JSON.Member]) -> String {
    guard !fields.isEmpty else { return message }
    let pairs = ([JSON.Member("event", event.json)] + fields).map { "\($0.name)=\($0.value.bytes.text)" }
    return "\(message); \(pairs.joined(separator: " "))"
  }

  /// For what can happen thousands of times a second: the same message is written once in ten seconds, with
  /// the number of repeats skipped since the last time. Messages with one `topic` count as the same.
  package func recordSparingly(
    _ level: Level, _ event: String, _ message: String, _ fields: JSON = [:], topic: String? = nil
  ) {
    let now = Timestamp.now
    let topic = topic ?? message
    let skipped: Int? = state.withLock { state in
      let last = state.quietUntil[topic]
      if let last, now < last.time, last.time - now <= .seconds(10) {
        state.quietUntil[topic]?.skipped += 1
        return nil
      }
      if state.quietUntil.count > 1000 { state.quietUntil = [:] }
      state.quietUntil[topic] = (now + .seconds(10), 0)
      return last?.skipped ?? 0
    }
    guard let skipped else { return }
    var fields = fields
    if skipped > 0 { fields["repeats_skipped"] = skipped.json }
    record(level, event, message, fields)
  }

  /// Waits for what is queued; call it before the process ends.
  package func flush() { output.sync {} }
}
