/// The `prev` chain of one session: each entry that changes it names the change before. A link that names another
/// entry shows that someone put an older row back in the database.
package struct ChangeChain: Sendable, Equatable {
  /// The index of the latest change. Nil before the first, and once the session is lost.
  package private(set) var last: Int?
  /// The first change that did not follow from the one before it, unless a restore has mended the session since.
  package private(set) var firstBreak: Int?

  package init(last: Int? = nil, firstBreak: Int? = nil) {
    self.last = last
    self.firstBreak = firstBreak
  }

  /// Takes any entry of the session, in the log's order.
  package mutating func add(_ entry: Entry) {
    guard case let type = entry.type, entry.isChange || type == .sessionLost else { return }
    add(type, at: entry.index, following: entry.previous)
  }

  /// For a reader that does not parse whole entries. It must give only changes and losses.
  package mutating func add(_ type: EntryType?, at index: Int, following previous: Int?) {
    // The id of a lost session may be opened again, on a new chain.
    guard type != .sessionLost else {
      self = ChangeChain()
      return
    }
    if type == .sessionRestored {
      firstBreak = nil
    } else if previous != last {
      firstBreak = firstBreak ?? index
    }
    last = index
  }
}
