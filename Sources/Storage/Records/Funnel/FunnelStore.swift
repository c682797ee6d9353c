import Basics
import Figures
import Postgres

/// Which sessions to count. A nil member lets them all through, and both days are included.
package struct FunnelFilter: Sendable {
  package var from: Day?
  package var to: Day?
  package var product: String?
  package var platform: String?
  package var sdkVersion: String?
  package var appVersion: String?

  package init() {}
}

/// Reads the counts that `FunnelCounter` keeps, and the cases that wait for a decision.
package struct FunnelStore: Sendable {
  /// Stored counts by cohort. They are decoded during iteration, which a caller can do off the event loop.
  package struct Counted: Sendable {
    fileprivate let rows: Rows

    package func decode(_ use: (Cohort, _ packed: Bytes) throws -> Void) throws {
      for row in rows { try use(Cohort(row), row[5]) }
    }
  }

  /// The number of waiting cases in one queue, risk level and age band.
  package struct Waiting: Sendable {
    package let pile: String
    package let risk: String?
    /// The age band: how many of the given limits are later than the submission.
    package let age: Int
    package let count: Int
    package let oldest: Timestamp
  }

  package let pool: Pool
  package let clock: WallClock

  package func counter(in zone: TimeZone?) -> FunnelCounter { FunnelCounter(zone: zone, pool: pool) }

  package func journeys(_ filter: FunnelFilter) async throws -> Counted {
    Counted(rows: try await Tallies.journeys.rows(filter, pool: pool))
  }

  package func answers(_ filter: FunnelFilter) async throws -> Counted {
    Counted(rows: try await Tallies.answers.rows(filter, pool: pool))
  }

  /// `limits` are the bounds of the bands of age, the earliest first.
  package func waiting(of product: String?, bandedAt limits: [Timestamp]) async throws -> [Waiting] {
    try await pool.run(
      """
      SELECT CASE WHEN needs_attention THEN 'needs_attention' WHEN status = 'submitted' THEN 'checking'
          WHEN status = 'needs_resubmission' THEN 'sent_back'
          WHEN awaits_confirmation THEN 'to_confirm' ELSE 'to_decide' END,
        risk_level, width_bucket(submitted_at, \(array: limits)), count(*), min(submitted_at)
      FROM vitakyc.sessions
      WHERE submitted_at IS NOT NULL AND (status IN ('submitted', 'in_review', 'needs_resubmission') OR needs_attention)
        AND product_code = coalesce(\(product), product_code)
      GROUP BY 1, 2, 3
      """
    ).map { try Waiting(pile: $0[0], risk: $0[1], age: limits.count - $0[2], count: $0[3], oldest: $0[4]) }
  }
}
