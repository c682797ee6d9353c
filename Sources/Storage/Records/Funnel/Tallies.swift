import Basics
import Figures
import Postgres

/// The stored counts of each cohort.
enum Tallies: String {
  case journeys, answers

  static let cohortColumns: SQL = "day, product_code, platform, sdk_version, app_version"

  /// One `SELECT` column for each of `cohortColumns`.
  static func values(of cohorts: [Cohort]) -> SQL {
    let origins = cohorts.map(\.origin)
    return """
      unnest(\(array: cohorts.map(\.day.number))), unnest(\(array: origins.map(\.product))),
      unnest(\(array: origins.map(\.platform))), unnest(\(array: origins.map(\.sdkVersion))),
      unnest(\(array: origins.map(\.appVersion)))
      """
  }

  /// In order of day: `cohortColumns`, then the counts.
  func rows(_ filter: FunnelFilter, pool: Pool) async throws -> Rows {
    let wanted: [(SQL, String?)] = [
      ("product_code", filter.product), ("platform", filter.platform), ("sdk_version", filter.sdkVersion),
      ("app_version", filter.appVersion),
    ]
    let conditions = wanted.reduce("" as SQL) { "\($0) AND \($1.0) = coalesce(\($1.1), \($1.0))" }
    return try await pool.run(
      """
      SELECT \(Self.cohortColumns), counts FROM vitakyc.tallies
      WHERE kind = \(rawValue) AND day BETWEEN \(filter.from?.number ?? 0) AND \(filter.to?.number ?? 1 << 21)
        \(conditions) AND counts <> ''
      ORDER BY day
      """)
  }

  /// The cohorts of these days, including those whose sessions have all moved to another.
  func cohorts(of days: Set<Day>, pool: Pool) async throws -> [Cohort] {
    try await pool.run(
      """
      SELECT found.* FROM unnest(\(array: days.map(\.number))) AS wanted, LATERAL (
        SELECT \(Self.cohortColumns) FROM vitakyc.tallies WHERE kind = \(rawValue) AND day = wanted OFFSET 0) AS found
      """
    ).map { try Cohort($0) }
  }

  /// Only for the holder of the counting lock.
  func add(_ changes: [Cohort: Counts], pool: Pool) async throws {
    var sums = changes.filter { !$0.value.isEmpty }
    guard case let cohorts = Array(sums.keys), !cohorts.isEmpty else { return }
    let stored = try await pool.run(
      """
      SELECT found.* FROM (SELECT \(Self.values(of: cohorts))) AS wanted (d, p, f, s, a), LATERAL (
        SELECT \(Self.cohortColumns), counts FROM vitakyc.tallies
        WHERE (kind, \(Self.cohortColumns)) = (\(rawValue), d, p, f, s, a) LIMIT 1) AS found
      """)
    for row in stored { try sums[Cohort(row)]?.add(Counts(packed: row[5])) }
    try await pool.run(
      """
      INSERT INTO vitakyc.tallies (kind, \(Self.cohortColumns), counts)
      SELECT \(rawValue), \(Self.values(of: cohorts)), unnest(\(array: cohorts.map { sums[$0]!.packed }))
      ON CONFLICT (kind, \(Self.cohortColumns)) DO UPDATE SET counts = excluded.counts
      """)
  }
}

extension Cohort {
  /// Reads `cohortColumns` from the start of a row.
  package init(_ row: Row) throws {
    let origin = try Origin(product: row[1], platform: row[2], sdkVersion: row[3], appVersion: row[4])
    try self.init(day: Day(number: row[0]), origin: origin)
  }
}
