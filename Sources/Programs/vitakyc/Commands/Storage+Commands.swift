import Compliance
import Integrity
import Records

/// The use cases as a command has them: on its one loop, and with no daemon to archive for it.
extension Storage {
  var publisher: LogPublisher { LogPublisher(self, reader: backgroundStores.entries) }
  var custodian: KeyCustodian { KeyCustodian(self, stores: backgroundStores) }

  /// Only the WORM copy can tell a command that the whole database was put back, so it is read first.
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
