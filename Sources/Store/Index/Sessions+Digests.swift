import Basics
import Onboarding
import Postgres

/// The digests by which a case's duplicates are found, each cut to eight bytes.
struct CaseDigests: Sendable {
  var digests: [Int] = []
  var owner = 0
  var openedAt = 0
  var isErased = false
}

/// The index keeps its own copy of every case's digests, so deleting them from the database hides no duplicate.
/// The log holds none, since they must go with an erasure, so they are read from each row that has changed.
extension Sessions {
  private static let pageSize = 100

  /// Takes in the digests of every change that the index has read. A row that cannot be read is an alert, and is
  /// tried again.
  package func indexDigests(alerts: Alerts) async throws {
    try await requiredIndex.takingTurnWithDigests {
      try await indexDigests(in: requiredIndex, alerts: alerts)
    }
  }

  private func indexDigests(in index: SessionIndex, alerts: Alerts) async throws {
    while case let due = try await index.read({ try $0.due(at: .now, limit: Self.pageSize) }), !due.isEmpty {
      try Task.checkCancellation()
      let examined = try await examine(ids: due.map(\.id))
      var digests = Dictionary(uniqueKeysWithValues: due.map { ($0.id, CaseDigests()) })
      for case .failure(let fault) in examined { digests[fault.session ?? ""] = nil }
      for stored in await alerts.genuine(examined) { digests[stored.id] = self.digests(of: stored) }
      let outcomes = due.map { (due: $0, digests: digests[$0.id]) }
      try await index.write { try $0.settle(outcomes, retryingAt: .now + .seconds(10)) }
    }
  }

  /// `found`, which the database gave for these marks, and the latest cases that bear them and that it left out.
  func completing(
    _ found: [Examined], bearing marks: [Mark], for stored: StoredSession, ofOtherOwners: Bool, alerts: Alerts
  ) async throws -> [Examined] {
    let index = requiredIndex
    try await index.catchUp()
    try await indexDigests(alerts: alerts)
    let wanted = marks.map(shortDigest)
    let owner = ofOtherOwners ? digests(of: stored).owner : nil
    let bearers = try await index.read { tables in
      try wanted.flatMap { try tables.bearers(of: $0, exceptOwner: owner, limit: 10) }
    }
    var seen = Set(found.map(\.sessionID) + [stored.id])
    let others = try await examine(ids: Array(bearers.filter { seen.insert($0).inserted }.prefix(20)))
    for case .success(let other) in others {
      do { try await requireMarks(of: other) } catch let fault as Tampering {
        await alerts.report(fault, repeatedly: true)
      }
    }
    return found + others
  }

  private func digests(of stored: StoredSession) -> CaseDigests {
    guard stored.session.status != .erased else { return CaseDigests(isErased: true) }
    let marks = stored.session.marks + stored.session.pictureMarks
    return CaseDigests(
      digests: Set(marks.filter { $0.kind != .device }.map(shortDigest)).sorted(),
      owner: stored.row.ownerDigest.prefix(8).bigEndianValue, openedAt: stored.row.openedAt.milliseconds)
  }

  private func shortDigest(of mark: Mark) -> Int { keys.digest(of: mark).prefix(8).bigEndianValue }
}

extension Sessions.Examined {
  var sessionID: String {
    switch self {
    case .success(let stored): stored.id
    case .failure(let fault): fault.session ?? ""
    }
  }
}
