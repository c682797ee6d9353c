import AuditLog
import Basics
import Postgres
import Testing

@testable import Ledger

/// Fails calls to the database, before and after they take effect, and then verifies the log as an inspector would.
struct WriterFaultTests {
  /// Two appliances on one database, and what their callers were told.
  private struct Trial {
    let database = MemoryLog()
    let writers: [LogWriter<MemoryLog>]
    private(set) var failures = 0
    private var sent = 0
    /// The index that each number was acknowledged at.
    private var acknowledged: [Int: Int] = [:]
    private var conflicts: Set<Int> = []
    /// The last entry of each session, as each appliance believes it.
    private var beliefs: [[String: Int]] = [[:], [:]]

    init() { writers = [database.newWriter(), database.newWriter()] }

    /// One batch: a change to each of `sessions`, and a plain entry for each nil.
    mutating func send(_ sessions: [String?], through appliance: Int) async throws {
      let numbers = sent..<sent + sessions.count
      sent += sessions.count
      let jobs: [WriterJob] = zip(sessions, numbers).map { session, number in
        session.map { .change($0, after: beliefs[appliance][$0], number: number) } ?? .note(number)
      }
      do {
        for (number, index) in try await zip(numbers, writers[appliance].indexes(of: jobs)) {
          if let index { acknowledged[number] = index } else { conflicts.insert(number) }
        }
      } catch is DatabaseError {
        failures += 1
      }
      beliefs[appliance] = database.content.lastEntries
    }

    func verify() async throws {
      database.state.withLock { $0.faults = [:] }
      for writer in writers {
        await writer.inspect()
        #expect(writer.stop == nil)
        _ = try await writer.perform([.confirm])
        #expect(writer.confirmedSize == database.content.lines.count)
      }
      let entries = try database.verifiedEntries()
      let numbers = entries.compactMap { $0.storedData["number"].integer }
      #expect(Set(numbers).count == entries.count, "a write was doubled")
      #expect(conflicts.isDisjoint(with: numbers), "a conflict was written")
      for (number, index) in acknowledged {
        #expect(numbers.firstIndex(of: number) == index, "an acknowledged write was lost or moved")
      }
      var lastEntries: [String: Int] = [:]
      for entry in entries {
        guard let session = entry.session else { continue }
        #expect(
          entry.previous == lastEntries.updateValue(entry.index, forKey: session), "a change was overwritten")
      }
    }
  }

  /// It passes through every phase: alone, a head that has moved, and conflicts with and without the lock.
  private static let story: [(appliance: Int, sessions: [String?])] = [
    (0, ["a", "b"]), (0, ["a", "a", nil]), (1, [nil]), (1, ["a"]), (0, ["a", "b", nil]), (1, ["b"]),
    (0, [nil]), (1, ["a", "b"]), (0, ["a"]),
  ]

  private func tell(_ trial: inout Trial) async throws {
    for batch in Self.story { try await trial.send(batch.sessions, through: batch.appliance) }
  }

  @Test(arguments: MemoryLog.Fault.allCases) func eachCallCanFail(fault: MemoryLog.Fault) async throws {
    var clean = Trial()
    try await tell(&clean)
    let calls = clean.database.takeCalls()
    #expect(Set(calls) == [.read, .commit, .lock])

    for call in 0..<calls.count {
      var trial = Trial()
      trial.database.fail(fault, afterCalls: call)
      try await tell(&trial)
      #expect(trial.failures == (trial.database.takeCalls().count > call ? 1 : 0))
      try await trial.verify()
    }
  }

  @Test(arguments: 0..<20 as Range<UInt64>) func manyCallsCanFail(seed: UInt64) async throws {
    var random = Seeded(seed)
    var trial = Trial()
    for _ in 0..<15 {
      let fault = MemoryLog.Fault.allCases[random.number(in: 0..<2)]
      trial.database.fail(fault, afterCalls: random.number(in: 0..<60))
    }
    for _ in 0..<30 {
      let sessions = (0...random.number(in: 0..<4)).map { _ in ["a", "b", "c", nil][random.number(in: 0..<4)]
      }
      try await trial.send(sessions, through: random.number(in: 0..<2))
    }
    #expect(trial.failures > 0)
    try await trial.verify()
  }
}
