import Basics
import Onboarding
import Postgres

extension Sessions {
  /// The cases that a query finds, latest opened first. The database sees only keyed digests.
  package func search(_ query: CaseQuery, after cursor: CaseCursor?, limit: Int) async throws -> CasePage {
    let start = cursor ?? .latest
    var found = Set<CaseCursor>()
    for marks in query.readings {
      found.formUnion(try await places(holding: marks, before: start, limit: limit + 1))
    }
    let places = found.sorted(by: >)
    let ids = places.prefix(limit).map(\.id) + (cursor == nil ? [query.id].compactMap { $0 } : [])
    let rows = try await pool.run(
      """
      SELECT \(SessionRow.columns) FROM vitakyc.sessions WHERE id = ANY(\(array: ids))
      ORDER BY opened_at DESC, id DESC
      """)
    let cases = try rows.map(SessionRow.init).filter { $0.submittedAt != nil }.map(examine).filter {
      (try? query.finds($0.get().session)) ?? true
    }
    return (cases, places.count > limit ? places[limit - 1] : nil)
  }

  /// It walks the rarest mark, since a tenth of the customers can share a given name.
  private func places(holding marks: Set<Mark>, before start: CaseCursor, limit: Int) async throws
    -> [CaseCursor]
  {
    let digests = marks.map(keys.digest)
    return try await pool.run(
      """
      WITH wanted AS (
        SELECT array_agg(digest ORDER BY (
          SELECT count(*) FROM (SELECT FROM vitakyc.marks WHERE digest = sought.digest LIMIT 20000) AS some_rows
        )) AS digests
        FROM unnest(\(array: digests)) AS sought (digest))
      SELECT opened_at, session FROM vitakyc.marks AS rarest
      WHERE digest = (SELECT digests[1] FROM wanted) AND (opened_at, session) < (\(start.time), \(start.id))
        AND \(digests.count - 1) = (
          SELECT count(*) FROM vitakyc.marks
          WHERE digest = ANY ((SELECT digests[2:] FROM wanted)::bytea[])
            AND opened_at = rarest.opened_at AND session = rarest.session)
      ORDER BY opened_at DESC, session DESC LIMIT \(limit)
      """
    ).map { try CaseCursor(time: $0[0], id: $0[1]) }
  }
}
