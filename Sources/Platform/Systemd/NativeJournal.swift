import Basics
import CSystemd
import Crypto
import Glibc
import JSON

/// Records as journald's own fields, which `journalctl` and a SIEM can filter on.
enum NativeJournal {
  /// Whether standard error goes to journald. `JOURNAL_STREAM` alone does not tell: a child inherits it even
  /// when its output goes elsewhere.
  static var isStandardError: Bool {
    var status = stat()
    guard let stream = getenv("JOURNAL_STREAM"), fstat(STDERR_FILENO, &status) == 0 else { return false }
    return String(cString: stream) == "\(status.st_dev):\(status.st_ino)"
  }

  /// Follows from the event's name, so it never changes.
  static func messageID(of event: String) -> String {
    Digest.sha256("vitakyc \(event)".bytes).bytes.prefix(16).hex
  }

  /// False if journald did not take it.
  static func send(_ level: Journal.Level, _ event: String, _ message: String, _ fields: [JSON.Member])
    -> Bool
  {
    let priority = level == .error ? 3 : level == .warning ? 4 : 6
    let own = [
      "MESSAGE=\(message)", "MESSAGE_ID=\(messageID(of: event))", "PRIORITY=\(priority)",
      "SYSLOG_IDENTIFIER=vitakyc",
      "EVENT=\(event)",
    ]
    let lines = own + fields.map { "\($0.name.uppercased())=\($0.value.string ?? $0.value.bytes.text)" }
    let vectors = lines.map { line in
      let copy = strdup(line)!
      return iovec(iov_base: copy, iov_len: strlen(copy))
    }
    defer { for vector in vectors { free(vector.iov_base) } }
    return sd_journal_sendv(vectors, Int32(vectors.count)) >= 0
  }
}
