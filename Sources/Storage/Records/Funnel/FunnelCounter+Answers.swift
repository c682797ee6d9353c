import AuditLog
import Basics
import Figures
import Onboarding
import Postgres

/// Answers are counted from the log, which keeps them when a session is erased.
extension FunnelCounter {
  /// Run by a restore that has removed entries from the log.
  static let forgetAnswers = """
    UPDATE vitakyc.counting SET next_entry = 0; DELETE FROM vitakyc.tallies WHERE kind = 'answers'
    """

  func countAnswers(in entries: Range<Int>, pool: Pool) async throws {
    // `OFFSET 0` keeps the planner from walking the whole log backwards in search of the submission.
    let rows = try await pool.run(
      """
      WITH moved AS (UPDATE vitakyc.counting SET next_entry = \(entries.upperBound) WHERE only_row)
      SELECT line, (
        SELECT line FROM (
          SELECT index, type, line FROM vitakyc.audit_entries WHERE session = answer.session OFFSET 0) AS own
        WHERE index < answer.index AND type = \(EntryType.sessionSubmitted.rawValue) ORDER BY index DESC LIMIT 1)
      FROM vitakyc.audit_entries AS answer
      WHERE index >= \(entries.lowerBound) AND index < \(entries.upperBound)
        AND type IN (\(EntryType.caseDecided.rawValue), \(EntryType.caseConfirmed.rawValue))
      """)
    var changes: [Cohort: Counts] = [:]
    for row in rows {
      let line: Bytes = try row[0]
      let earlier: Bytes? = try row[1]
      let submission = earlier.flatMap { Entry(line: $0[...]) }
      guard let answer = Entry(line: line[...]), let reached = answer.event.caseChange?.transition,
        let product = reached.productCode, case let status = reached.status,
        let counts = Answers.counts(for: status, after: submission.map { answer.time - $0.time })
      else { continue }
      let cohort = Cohort(day: Day(of: answer.time, in: zone), origin: Origin(product: product))
      changes[cohort, default: Counts()].add(counts)
    }
    try await Tallies.answers.add(changes, pool: pool)
  }
}
