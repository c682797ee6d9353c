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

  package static let importType = "list.imported"
  package static let removalType = "list.removed"

  package init?(_ entry: Entry) {
    guard entry.type == Self.importType, let name = entry.data["name"].string,
      let kind = entry.data["kind"].string.flatMap(WatchList.Kind.init),
      let version = entry.data["version"].string, let count = entry.data["count"].integer
    else { return nil }
    encoding = entry.data["encoding"].string.flatMap(TextEncoding.init(rawValue:))
    self.name = name
    self.kind = kind
    self.version = version
    self.count = count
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
    var fault = Tampering(
      "the list \(name), as entry \(entry) imported it, is missing or altered; import its file again")
    fault.isOfList = true
    return fault
  }
}

/// The lists that one entry left in force, by name. Each `list.*` entry names the others that stay and the
/// edition before it, so the signed head leads to all of them, and to all that were ever in force.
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
  package private(set) var edition = -1
  package private(set) var inForce: [String: ListVersion] = [:]
  private var kept: [String: ListVersion] = [:]

  package init() {}

  /// Every version that the database must hold: all that were imported, less those that a restore gave up.
  package var expected: [ListVersion] { kept.values.sorted { $0.entry < $1.entry } }

  package mutating func add(_ entry: Entry) {
    if let list = ListVersion(entry) {
      edition = entry.index
      inForce[list.name] = list
      kept[list.version] = list
    } else if entry.type == ListVersion.removalType, let name = entry.data["name"].string {
      edition = entry.index
      inForce[name] = nil
    } else if entry.type == Entry.restoreType {
      for version in entry.data["lists_lost"].strings { kept[version] = nil }
    }
  }
}
