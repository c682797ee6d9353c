import Postgres

package enum DiscardedUploads {
  /// Clauses of a `WITH` that hide uploads and free their quota at once. The sweeper deletes their bytes later,
  /// unless a legal hold keeps them.
  package static func clauses(where condition: SQL, keepingBytesOf held: [String] = []) -> SQL {
    """
    discarded AS (
      UPDATE vitakyc.uploads
      SET discarded = true, remove_at = CASE WHEN id <> ALL(\(array: held)) THEN now() END
      WHERE \(condition) AND NOT discarded
      RETURNING session, length),
    freed AS (
      UPDATE vitakyc.usage SET uploads = uploads - gone.count, bytes = bytes - gone.length
      FROM (SELECT session, count(*), sum(length) AS length FROM discarded GROUP BY session) AS gone
      WHERE usage.session = gone.session)
    """
  }
}
