import AuditLog

/// What the log says that a session's row must be.
struct IndexRecord: Sendable, Equatable {
  enum State: Int, Sendable {
    case sound
    /// A change was made from a rolled-back row, so no row of this session is accepted until a restore.
    case broken
    /// A restore found no row, and the id may be used again.
    case lost
  }

  var lastEntry: Int
  var state = State.sound
  /// The entry that placed the session's legal hold, if it has one.
  var holdEntry: Int?
}

extension IndexRecord {
  init(_ change: SessionChange, after earlier: IndexRecord?) {
    self.init(lastEntry: change.index)
    holdEntry = earlier?.holdEntry
    if let isHeld = change.isHeld { holdEntry = isHeld ? holdEntry ?? change.index : nil }
    var chain = earlier?.chain ?? ChangeChain()
    chain.add(change.type, at: change.index, following: change.previous)
    state = chain.last == nil ? .lost : chain.firstBreak == nil ? .sound : .broken
    if state == .lost { holdEntry = nil }
  }

  /// The index keeps only whether the chain is broken, not where.
  private var chain: ChangeChain {
    state == .lost
      ? ChangeChain() : ChangeChain(last: lastEntry, firstBreak: state == .broken ? lastEntry : nil)
  }
}

/// A session's record, with how much of the log the index had read at that moment.
package struct Expectation: Sendable {
  enum Verdict {
    case latest
    /// The row is from an entry that the index has not read yet.
    case ahead
    case older
    case gone
    case broken
    /// The row names an entry that the index has read, and that is not one of this session's.
    case unknown
  }

  let record: IndexRecord?
  let indexedSize: Int

  /// `entry` is the one that the row names; nil if there is no row.
  func verdict(onRowFrom entry: Int?) -> Verdict {
    guard let entry else { return record == nil || record?.state == .lost ? .latest : .gone }
    if let record {
      if record.state == .broken { return .broken }
      if record.state == .sound, entry == record.lastEntry { return .latest }
      if entry <= record.lastEntry { return .older }
    }
    return entry >= indexedSize ? .ahead : .unknown
  }
}
