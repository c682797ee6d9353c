import Basics
import Ledger
import Onboarding
import Postgres

extension Sessions {
  /// The cases that a query finds, latest opened first. The database sees only keyed digests.
  package func search(_ query: CaseQuery, after cursor: CaseCursor?, limit: Int) async throws -> CasePage {
    let start = cursor ?? .latest
    var found = Set<CaseCursor>()
    for terms in query.readings {
      found.formUnion(try await places(holding: terms, before: start, limit: limit + 1))
    }
    let places = found.sorted(by: >)
    let ids = places.prefix(limit).map(\.id) + (cursor == nil ? [query.id].compactMap { $0 } : [])
    let rows = try await pool.run(
      """
      SELECT \(SessionRow.columns) FROM vitakyc.sessions WHERE id = ANY(\(array: ids))
      ORDER BY opened_at DESC, id DESC
      """)
    let cases = try await examine(rows.map(SessionRow.init)).filter {
      (try? $0.get().session).map { $0.submittedAt != nil && query.finds($0) } ?? true
    }
    return (cases, places.count > limit ? places[limit - 1] : nil)
  }

  /// A tenth of the customers can share a given name, so the terms' ranges of the index are merge-joined as
  /// they are read. The planner takes every term for rare, so its other join methods are turned off.
  private func places(holding terms: Set<IndexTerm>, before start: CaseCursor, limit: Int) async throws
    -> [CaseCursor]
  {
    let ranges: [SQL] = terms.map(keys.digest).sorted { $0.lexicographicallyPrecedes($1) }.prefix(6).map {
      """
      SELECT opened_at, session FROM vitakyc.marks
      WHERE digest = \($0) AND (opened_at, session) < (\(start.time), \(start.id))
      """
    }
    let others: [SQL?] = ranges.dropFirst().map { range -> SQL in "(opened_at, session) IN (\(range))" }
    let onlyMerging: SQL = """
      SELECT set_config('enable_nestloop', 'off', true), set_config('enable_hashjoin', 'off', true),
        set_config('enable_sort', 'off', true)
      """
    let rows = try await pool.transaction(opening: onlyMerging, idleTimeout: .seconds(1)) {
      try await $0.run(
        last: "\(ranges[0]) \(SQL.each(others)) ORDER BY opened_at DESC, session DESC LIMIT \(limit)")
    }
    return try rows.map { try CaseCursor(time: $0[0], id: $0[1]) }
  }
}
