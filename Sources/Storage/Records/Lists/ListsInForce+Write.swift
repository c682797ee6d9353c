import AuditLog
import JSON
import Ledger
import Screening
import Tables

extension ListsInForce {
  /// The entry that follows this edition.
  package func write(
    _ type: String, name: String, kind: WatchList.Kind, version: String, count: Int,
    encoding: TextEncoding? = nil, by actor: Actor
  )
    -> Write
  {
    let others = lists.filter { $0.name != name }.map { JSON.Member($0.name, $0.entry.json) }
    let data: JSON = [
      "name": name, "kind": kind.rawValue, "version": version, "count": count, "others": JSON.object(others),
      "previous_edition": index < 0 ? nil : index, "encoding": encoding?.rawValue,
    ]
    return Write(entry: EntryDraft(type: type, actor: actor, data: data), followsEdition: index)
  }
}
