import Basics
import JSON
import Onboarding
import Postgres

/// The cases that wait for somebody, counted as they stand.
extension Dashboard {
  private struct Pile {
    let name: String
    let risk: String?
    /// How many of `ageLimits` its cases have passed.
    let age: Int
    let count: Int
    let oldest: Timestamp
  }

  /// In hours.
  private static let ageLimits = [1, 4, 24, 72]

  package func backlog(of product: String?) async throws -> JSON {
    let now = Timestamp.now
    let limits = Self.ageLimits.reversed().map { now - .minutes(60 * $0) }
    let piles = try await pool.run(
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
    ).map { try Pile(name: $0[0], risk: $0[1], age: limits.count - $0[2], count: $0[3], oldest: $0[4]) }

    func size(_ piles: [Pile]) -> Int { piles.reduce(0) { $0 + $1.count } }
    func view(_ name: String) -> JSON {
      let named = piles.filter { $0.name == name }
      return .withNulls(["count": size(named), "oldest": named.map(\.oldest).min()])
    }
    let inReview = piles.filter { $0.name == "to_decide" || $0.name == "to_confirm" }
    let risks = Risk.Level.allCases.map(\.rawValue).map { level in
      JSON.Member(level, size(inReview.filter { $0.risk == level }).json)
    }
    let ages = (Self.ageLimits as [Int?] + [nil]).enumerated().map { age, hours in
      JSON.withNulls(["under_hours": hours, "count": size(inReview.filter { $0.age == age })])
    }
    return [
      "checking": view("checking"), "to_decide": view("to_decide"), "to_confirm": view("to_confirm"),
      "sent_back": view("sent_back"), "needs_attention": view("needs_attention"),
      "by_risk": JSON.object(risks), "by_age": ages,
    ]
  }
}
