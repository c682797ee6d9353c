import AuditLog
import Basics
import Onboarding
import Postgres

/// The digests by which a case's duplicates are found, each cut to eight bytes.
struct CaseDigests: Sendable {
  var digests: [Int] = []
  var owner = 0
  var openedAt = 0
  /// Among many cases with one digest, those with the highest value are found first: rejected ones, and high
  /// risks.
  var gravity = 0
  var isErased = false
}

/// The index keeps its own copy of every case's blind indexes, so deleting them from the database hides no
/// duplicate. The log cannot hold them, since an erasure must remove them, so they are read from each row that
/// has changed.
extension Sessions {
  package typealias FaultReport = (Tampering) async -> Void

  private static let pageSize = 100

  /// Stores the digests of every session that has changed. A row that cannot be read raises an alert, and is
  /// tried again.
  package func indexDigests(reporting report: FaultReport) async throws {
    try await requiredIndex.takingTurnWithDigests {
      try await indexDigests(in: requiredIndex, reporting: report)
    }
  }

  private func indexDigests(in index: SessionIndex, reporting report: FaultReport) async throws {
    while case let due = try await index.read({ try $0.due(at: .now, limit: Self.pageSize) }), !due.isEmpty {
      try Task.checkCancellation()
      let examined = try await examine(ids: due.map(\.id))
      var digests = Dictionary(uniqueKeysWithValues: due.map { ($0.id, CaseDigests()) })
      for case .failure(let fault) in examined {
        digests[fault.session ?? ""] = nil
        await report(fault)
      }
      for case .success(let stored) in examined { digests[stored.id] = self.digests(of: stored) }
      let outcomes = due.map { (due: $0, digests: digests[$0.id]) }
      try await index.write { try $0.settle(outcomes, retryingAt: .now + .seconds(10)) }
    }
  }

  /// `possibleDuplicates`, and any that the index knows and the database left out.
  package func allPossibleDuplicates(of stored: StoredSession, reporting report: FaultReport) async throws
    -> [Examined]
  {
    let owner = shortOwner(of: stored)
    let shared = stored.session.personalTerms.map { Search(digest: shortDigest(of: $0), exceptOwner: owner) }
    let own = ([owner] + holderDigests(of: stored.session)).map { Search(digest: $0) }
    return try await completing(
      possibleDuplicates(of: stored), by: shared + own, for: stored, reporting: report)
  }

  /// `others`, and any that the index knows and the database left out.
  package func allOthers(
    than stored: StoredSession, sharing terms: [IndexTerm], reporting report: FaultReport
  ) async throws
    -> [Examined]
  {
    let searches = terms.map { Search(digest: shortDigest(of: $0)) }
    return try await completing(
      others(than: stored, sharing: terms), by: searches, for: stored, reporting: report)
  }

  private struct Search: Sendable {
    let digest: Int
    var exceptOwner: Int?
  }

  private func completing(
    _ found: [Examined], by searches: [Search], for stored: StoredSession, reporting report: FaultReport
  )
    async throws -> [Examined]
  {
    try await requiredIndex.catchUp()
    try await indexDigests(reporting: report)
    let bearers = try await requiredIndex.read { tables in
      try searches.flatMap { try tables.bearers(of: $0.digest, exceptOwner: $0.exceptOwner, limit: 10) }
    }
    var seen = Set(found.map(\.sessionID) + [stored.id])
    let leftOut = try await examine(ids: Array(bearers.filter { seen.insert($0).inserted }.prefix(40)))
    for case .success(let other) in leftOut {
      do { try await requireBlindIndexes(of: other) } catch let fault as Tampering {
        await report(fault)
      }
    }
    return found + leftOut
  }

  private func digests(of stored: StoredSession) -> CaseDigests {
    let session = stored.session
    guard session.status != .erased, session.submittedAt != nil else {
      return CaseDigests(isErased: session.status == .erased)
    }
    let owner = shortOwner(of: stored)
    let terms = (session.indexTerms + session.pictureTerms).filter { $0.kind != .device }
    let risk = [Risk.Level.high, .prohibited].firstIndex { $0 == session.assessment?.risk.level } ?? -1
    return CaseDigests(
      digests: Set(terms.map(shortDigest) + holderDigests(of: session) + [owner]).sorted(), owner: owner,
      openedAt: stored.row.openedAt.milliseconds, gravity: 2 * risk + (session.status == .rejected ? 1 : 0))
  }

  /// The date of birth with each word of the name, since either alone is too common to find a person by.
  private func holderDigests(of session: Session) -> [Int] {
    let terms = session.holder?.indexTerms ?? []
    guard let birth = terms.first(where: { $0.kind == .birth }) else { return [] }
    return terms.filter { $0.kind == .name }.map {
      shortDigest(of: IndexTerm(.birth, "\(birth.value) \($0.value)"))
    }
  }

  private func shortDigest(of term: IndexTerm) -> Int { keys.digest(of: term).prefix(8).bigEndianValue }

  private func shortOwner(of stored: StoredSession) -> Int { stored.row.ownerDigest.prefix(8).bigEndianValue }
}

extension Sessions.Examined {
  package var sessionID: String {
    switch self {
    case .success(let stored): stored.id
    case .failure(let fault): fault.session ?? ""
    }
  }
}
