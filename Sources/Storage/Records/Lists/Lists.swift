import AuditLog
import Basics
import EventLoop
import JSON
import Keys
import Ledger
import Screening
import Tables

/// The sanctions and PEP lists. The signed head names the entry that says which are in force, and each entry
/// names its content by a keyed digest, so whoever runs the database can change neither unnoticed.
package struct Lists: Sendable {
  package let log: Log
  package let reader: LogReader
  package let contents: ListStore

  package init(log: Log, reader: LogReader, keys: Keyring) {
    self.log = log
    self.reader = reader
    contents = ListStore(pool: reader.pool, keys: keys)
  }

  /// The index of the last entry that changed the lists; -1 if there is none. It costs one read of the head.
  package func lastChange() async throws -> Int { try await log.inspect().lastListChange }

  /// Reads every list in force from the database, in the order of their names.
  package func inForce() async throws -> (lastChange: Int, lists: [WatchList]) {
    let inForce = try await current()
    var lists: [WatchList] = []
    for list in inForce.lists { lists.append(try await read(list)) }
    return (inForce.index, lists)
  }

  /// What is in force, without the people.
  package func current() async throws -> ListsInForce { try await reader.listsInForce(under: log.inspect()) }

  /// The encoding that each list in force remembers, by its name.
  package func encodings() async throws -> [String: TextEncoding] {
    try await current().lists.reduce(into: [:]) { $0[$1.name] = $1.encoding }
  }

  /// Every version that was ever in force, the newest first.
  package func history() async throws -> [ListVersion] {
    let head = try await log.inspect()
    var index = head.lastListChange
    var versions = [ListVersion]()
    while index >= 0 {
      let entry = try await reader.provedEntry(index, under: head)
      if let version = ListVersion(entry) { versions.append(version) }
      index = entry.event.listChange?.previousChange ?? -1
    }
    return versions
  }

  package func read(_ list: ListVersion) async throws -> WatchList {
    guard let content = try await contents.content(of: list) else { throw list.damage }
    let people = try await offLoop { content.people }
    return WatchList(name: list.name, kind: list.kind, version: list.version, people: people)
  }

  /// `checked_at` is when the bank last imported a version, even unchanged, and so showed it to be current.
  package func overview(withHistory: Bool) async throws -> JSON {
    let inForce = try await current()
    var items = inForce.lists.map(\.json)
    for (position, list) in inForce.lists.enumerated() {
      items[position]["checked_at"] = try await contents.lastOffer(of: list).json
    }
    return [
      "edition": inForce.index, "items": items,
      "history": withHistory ? try await history().map(\.json) : nil,
    ]
  }
}

extension LogReader {
  package func listsInForce(under head: LogHead) async throws -> ListsInForce {
    guard head.lastListChange >= 0 else { return ListsInForce() }
    let last = try await provedEntry(head.lastListChange, under: head)
    var entries = [last]
    for index in (last.event.listChange?.others ?? [:]).values.sorted() {
      entries.append(try await provedEntry(index, under: head))
    }
    return ListsInForce(
      index: last.index, lists: entries.compactMap(ListVersion.init).sorted { $0.name < $1.name })
  }

  func provedEntry(_ index: Int, under head: LogHead) async throws -> Entry {
    let entry = try await prove(lines(index..<index + 1)[0], in: head.checkpoint.tree).entry
    guard entry.index == index else { throw Tampering("the row of entry \(index) holds another entry") }
    return entry
  }
}
