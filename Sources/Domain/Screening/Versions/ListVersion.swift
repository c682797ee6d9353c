import AuditLog
import Basics
import JSON
import Tables

/// A version of a list, as the entry that brought it into force describes it.
package struct ListVersion: Sendable {
  package let name: String
  package let kind: WatchList.Kind
  package let version: String
  package let count: Int
  /// The encoding last stated for this list, in which its next file is read unless that is UTF-8.
  package let encoding: TextEncoding?
  /// The index of its `list.imported` entry.
  package let entry: Int
  package let importedAt: Timestamp
  package let importedBy: String

  package init?(_ entry: Entry) {
    guard case .listImported(let change) = entry.event, let kind = WatchList.Kind(rawValue: change.kind)
    else { return nil }
    name = change.name
    self.kind = kind
    version = change.version
    count = change.count
    encoding = change.encoding.flatMap(TextEncoding.init(rawValue:))
    self.entry = entry.index
    importedAt = entry.time
    importedBy = entry.actor
  }

  package var json: JSON {
    [
      "name": name, "kind": kind.rawValue, "version": version, "count": count, "entry": entry,
      "imported_at": importedAt, "imported_by": importedBy, "encoding": encoding?.rawValue,
    ]
  }

  package var damage: Tampering {
    Tampering(
      "the list \(name), as entry \(entry) imported it, is missing or altered; import its file again",
      of: .list)
  }
}

/// The lists that one entry left in force, by name. Each `list.*` entry names the others that stay and the
/// entry before it, so the signed head leads to all of them, and to all that were ever in force.
package struct ListsInForce: Sendable {
  /// The index of that entry; -1 before the first.
  package let index: Int
  package let lists: [ListVersion]

  package init(index: Int = -1, lists: [ListVersion] = []) {
    self.index = index
    self.lists = lists
  }

  package subscript(name: String) -> ListVersion? { lists.first { $0.name == name } }
}

/// What a pass over the log, in order, says of the lists.
package struct ListHistory {
  package private(set) var lastChange = -1
  package private(set) var inForce: [String: ListVersion] = [:]
  private var kept: [String: ListVersion] = [:]

  package init() {}

  /// Every version that the database must hold: all that were imported, less those that a restore gave up.
  package var expected: [ListVersion] { kept.values.sorted { $0.entry < $1.entry } }

  package mutating func add(_ entry: Entry) {
    // Every entry of the log comes through here, and few are worth decoding.
    guard [.listImported, .listRemoved, .auditRestored].contains(entry.type) else { return }
    if let list = ListVersion(entry) {
      lastChange = entry.index
      inForce[list.name] = list
      kept[list.version] = list
    } else if case .listRemoved(let change) = entry.event {
      lastChange = entry.index
      inForce[change.name] = nil
    } else if case .logRestored(let restore) = entry.event {
      for version in restore.lostLists { kept[version] = nil }
    }
  }
}
