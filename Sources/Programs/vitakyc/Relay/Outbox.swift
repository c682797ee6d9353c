import Basics
import Files
import JSON

/// The relay's position in the feed, and what it has read but not delivered. Both are in one file, so a crash
/// can repeat a webhook but never lose one. Each change is on disk before its method returns.
struct Outbox {
  let file: Path
  private let lock: FolderLock
  private(set) var cursor = ""
  /// The webhooks' bodies, oldest first.
  private(set) var pending: [JSON] = []
  /// When delivery of the oldest first failed.
  private(set) var failingSince: Timestamp?

  init(in folder: Path) throws {
    try folder.createFolder()
    guard let lock = try FolderLock(folder) else {
      throw Failure("another relay is using \(folder); stop it first")
    }
    file = folder / "outbox.json"
    self.lock = lock
    guard file.exists else { return }
    let saved = (try? JSON(parsing: file.read())) ?? .null
    guard let cursor = saved["cursor"].string, let pending = saved["pending"].array,
      pending.allSatisfy({ $0["id"].string?.isIdentifier() == true })
    else {
      throw Failure.finding(
        "\(file) is damaged or unreadable; remove it to send the feed again from its start")
    }
    self.cursor = cursor
    self.pending = pending
    failingSince = saved["failing_since"].string.flatMap { Timestamp($0) }
  }

  mutating func add(_ bodies: [JSON], upTo next: String) throws {
    guard next != cursor || !bodies.isEmpty else { return }
    cursor = next
    pending = pending + bodies
    try save()
  }

  mutating func removeFirst() throws {
    pending = Array(pending.dropFirst())
    failingSince = nil
    try save()
  }

  mutating func setFailing(since time: Timestamp?) throws {
    guard time != failingSince else { return }
    failingSince = time
    try save()
  }

  /// Removes the oldest webhook from the queue, and saves it in a file of its own.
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
