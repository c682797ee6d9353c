import AuditLog
import Basics
import Crypto
import JSON
import Testing

@testable import Integrity
@testable import Records

struct IndexTests {
  private func change(_ type: String, at index: Int, after previous: Int?, data: JSON = [:]) -> SessionChange
  {
    let state = type == "session.lost" ? nil : Digest.sha256("state".bytes)
    let entry = EntryDraft(
      .unknown(type: type, data: data), actor: .system, session: "s", previous: previous, state: state)
    return SessionChange(line: entry.line(index: index, time: "2026-01-01T00:00:00.000Z")[...])!
  }

  private func record(_ changes: SessionChange...) -> IndexRecord? {
    changes.reduce(nil) { IndexRecord($1, after: $0) }
  }

  @Test func aLineIsReadAsItsJSONWhateverANameOrItsDataImitates() throws {
    let imitation = #"x","session":"other","prev":1,"state":"00","data":{"#
    let data: JSON = ["a": 1, "session": "other", "prev": 2, "state": "00"]
    for session in [nil, "ksn_1"] {
      for previous in [nil, 41] {
        for state in [nil, Digest.sha256("state".bytes)] {
          let draft = EntryDraft(
            .unknown(type: "case.decided", data: data), actor: .staff(subject: imitation), session: session,
            previous: previous,
            state: state)
          let line = draft.line(index: 42, time: "2026-01-01T00:00:00.000Z")[...]
          let entry = try #require(Entry(line: line))
          let change = SessionChange(line: line)
          #expect((change != nil) == (entry.session != nil && entry.state != nil))
          guard let change else { continue }
          #expect(change.session == entry.session && change.previous == entry.previous)
          #expect(change.index == entry.index && change.type == entry.type)
        }
      }
    }
  }

  @Test func onlyTheRowOfTheLastChangeIsTheLatest() {
    let record = record(change("session.opened", at: 3, after: nil), change("step.recorded", at: 7, after: 3))
    let expected = Expectation(record: record, indexedSize: 10)
    #expect([nil, 3, 7, 9, 10].map(expected.verdict) == [.gone, .older, .latest, .unknown, .ahead])
    let stranger = Expectation(record: nil, indexedSize: 10)
    #expect([nil, 3, 10].map(stranger.verdict) == [.latest, .unknown, .ahead])
  }

  @Test func aChangeFromAnOlderRowSpoilsEveryRowUntilARestore() {
    let broken = record(
      change("session.opened", at: 3, after: nil), change("step.recorded", at: 7, after: 3),
      change("step.recorded", at: 8, after: 3), change("step.recorded", at: 9, after: 8))
    #expect(
      [7, 9, 12].allSatisfy { Expectation(record: broken, indexedSize: 10).verdict(onRowFrom: $0) == .broken }
    )
    #expect(IndexRecord(change("session.restored", at: 12, after: 9), after: broken).state == .sound)
  }

  @Test func aLostSessionTakesNoOldRowAndMayBeOpenedAgain() {
    let lost = record(
      change("session.opened", at: 3, after: nil), change("session.lost", at: 7, after: nil))
    #expect([nil, 3].map(Expectation(record: lost, indexedSize: 10).verdict) == [.latest, .older])
    #expect(
      IndexRecord(change("session.opened", at: 12, after: nil), after: lost) == IndexRecord(lastEntry: 12))
  }

  @Test func aHoldLastsUntilItsReleaseAndComesBackWithARestore() {
    let held: JSON = ["retention": ["held_since": "2026-01-01T00:00:00.000Z"] as JSON]
    let placed = record(
      change("hold.placed", at: 3, after: nil, data: held), change("step.recorded", at: 4, after: 3))
    #expect(placed?.holdEntry == 3)
    let released = IndexRecord(change("hold.released", at: 5, after: 4), after: placed)
    #expect(released.holdEntry == nil)
    #expect(
      IndexRecord(change("session.restored", at: 6, after: 5, data: held), after: released).holdEntry == 6)
  }

  @Test func everyFileIsReadWithinTheLongestCycleHoweverTheLogGrows() {
    let key = SecretKey(bytes: Bytes(repeating: 7, count: 32))!
    let files = (0..<640).map { "upl_\($0)" }
    var unread = Set(files)
    for day in 0..<EvidenceRotation.longestCycle {
      let rotation = EvidenceRotation(
        logSize: 500_000 + day * 100_000, at: Timestamp(seconds: (20_000 + day) * 86_400), key: key)
      let share = files.filter(rotation.includes)
      #expect(share.count < files.count / 8)
      unread.subtract(share)
    }
    #expect(unread.isEmpty)
  }
}
