import Compliance
import Integrity
import Records

/// The use cases for a command, which has one event loop and no daemon to archive its entries.
extension Storage {
  var publisher: LogPublisher { LogPublisher(self, reader: backgroundStores.entries) }
  var custodian: KeyCustodian { KeyCustodian(self, stores: backgroundStores) }

  /// The WORM copy is read first, since only it can show that the whole database was rolled back.
  func checkedLists() async throws -> Lists {
    try await archiver.readFolder()
    return lists
  }

  /// Returns once the change's entry is in the WORM copy.
  func changingLists<Value>(isDryRun: Bool = false, _ change: (ListChanges) async throws -> Value)
    async throws
    -> Value
  {
    let changes = ListChanges(lists: lists, log: log)
    guard isDryRun else { return try await publisher.archiving { try await change(changes) } }
    try await archiver.readFolder()
    return try await change(changes)
  }
}
