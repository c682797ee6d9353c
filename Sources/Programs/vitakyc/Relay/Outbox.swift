import Basics
import Files
import JSON

/// Where the relay is in the feed, and what it has read but not delivered. The two are one file, so a crash
/// can repeat a webhook and never lose one. Each change is on disk when it returns.
struct Outbox {
  let file: Path
  private let lock: FolderLock
  private(set) var cursor = ""
  /// The webhooks' bodies, oldest first.
  private(set) var pending: [JSON] = []
  /// When the oldest was first tried in vain.
  private(set) var failingSince: Timestamp?

  init(in folder: Path) throws {
    try folder.createFolder()
    guard let lock = try FolderLock(folder) else {
      throw Failure("another relay is using \(folder); stop it first")
    }
    (file, self.lock) = (folder / "outbox.json", lock)
    guard file.exists else { return }
    let saved = (try? JSON(parsing: file.read())) ?? .null
    guard let cursor = saved["cursor"].string, let pending = saved["pending"].array,
      pending.allSatisfy({ $0["id"].string?.isIdentifier() == true })
    else {
      throw Failure.finding(
        "\(file) is damaged or unreadable; remove it to send the feed again from its start")
    }
    (self.cursor, self.pending) = (cursor, pending)
    failingSince = saved["failing_since"].string.flatMap { Timestamp($0) }
  }

  mutating func add(_ bodies: [JSON], upTo next: String) throws {
    guard next != cursor || !bodies.isEmpty else { return }
    (cursor, pending) = (next, pending + bodies)
    try save()
  }

  mutating func removeFirst() throws {
    (pending, failingSince) = (Array(pending.dropFirst()), nil)
    try save()
  }

  mutating func setFailing(since time: Timestamp?) throws {
    guard time != failingSince else { return }
    failingSince = time
    try save()
  }

  /// Takes out the oldest, and keeps it in a file of its own.
  mutating func skip(_ id: String) throws -> Path {
    guard let first = pending.first, first["id"].string == id else {
      let next = pending.first?["id"].string.map { "the next webhook is \($0)" } ?? "no webhook is waiting"
      throw Failure.finding("\(id) cannot be skipped: \(next)")
    }
    let copy = file.parent / "skipped-\(id).json"
    try copy.replace(with: first.bytes)
    try removeFirst()
    return copy
  }

  private func save() throws {
    let saved: JSON = ["cursor": cursor, "failing_since": failingSince, "pending": pending]
    try file.replace(with: saved.bytes)
  }
}
