import Basics
import JSON
import Onboarding
import Records

/// The cases that wait for somebody, counted as they stand.
extension Dashboard {
  /// In hours.
  private static let ageLimits = [1, 4, 24, 72]

  package func backlog(of product: String?) async throws -> JSON {
    let now = store.clock.now
    let limits = Self.ageLimits.reversed().map { now - .minutes(60 * $0) }
    let piles = try await store.waiting(of: product, bandedAt: limits)

    func size(_ piles: [FunnelStore.Waiting]) -> Int { piles.reduce(0) { $0 + $1.count } }
    func view(_ name: String) -> JSON {
      let named = piles.filter { $0.pile == name }
      return .withNulls(["count": size(named), "oldest": named.map(\.oldest).min()])
    }
    let inReview = piles.filter { $0.pile == "to_decide" || $0.pile == "to_confirm" }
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
