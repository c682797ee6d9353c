import AuditLog
import JSON
import Ledger
import Screening
import Tables

extension ListsInForce {
  /// The write that changes these lists. It is a conflict if they are no longer the ones in force.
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
    return Write(entry: EntryDraft(event(change), actor: actor), followsListChange: index)
  }
}
