import AuditLog
import JSON
import Ledger
import Screening
import Tables

extension ListsInForce {
  /// The entry that follows this edition.
  package func write(
    _ event: (ListChange) -> AuditEvent, name: String, kind: WatchList.Kind, version: String, count: Int,
    encoding: TextEncoding? = nil, by actor: Actor
  )
    -> Write
  {
    let others = lists.filter { $0.name != name }.map { ($0.name, $0.entry) }
    let change = ListChange(
      name: name, kind: kind.rawValue, version: version, count: count,
      others: Dictionary(others) { first, _ in first }, previousChange: index < 0 ? nil : index,
      encoding: encoding?.rawValue)
    return Write(entry: EntryDraft(event(change), actor: actor), followsEdition: index)
  }
}
