import AuditLog
import Basics
import Crypto
import JSON
import Ledger
import Onboarding
import Postgres

/// How far an upload has come.
package struct Upload: Sendable {
  package let id: String
  package let length: Int
  package internal(set) var received: Int

  package var isWhole: Bool { received == length }
}

/// The bytes of uploads. They bypass the log's writer, in short statements on connections of their own, so a
/// large file never delays a batch and a slow phone never holds a connection or a lock.
package struct Uploads: Sendable {
  package let pool: Pool
  package let log: Log

  /// Returns the new upload's id, or the earlier one if this idempotency key was already used.
  package func create(length: Int, in stored: StoredSession, limits: Limits, idempotencyKey: IdempotencyKey?)
    async throws
    -> String
  {
    try log.requireRunning()
    do { try stored.session.requireConsentedDraft() } catch {
      guard let kept = try await idempotencyKey?.keptAnswer(for: stored, pool: pool)?.string else {
        throw error
      }
      return kept
    }
    let id = "upl_" + randomBytes(12).hex
    // A day after the draft expires, so that the sweeper can never race its last upload.
    let removal = stored.session.expiresAt + .days(1)
    let parts: SQL = """
      granted AS (
        INSERT INTO vitakyc.usage (session, uploads, bytes)
        SELECT \(stored.id), 1, \(length) WHERE \(length <= limits.sessionBytes)
        ON CONFLICT (session) DO UPDATE SET uploads = usage.uploads + 1, bytes = usage.bytes + excluded.bytes
        WHERE usage.uploads < \(limits.sessionUploads) AND usage.bytes + excluded.bytes <= \(limits.sessionBytes)
        RETURNING session),
      created AS (
        INSERT INTO vitakyc.uploads (id, session, length, remove_at)
        SELECT \(id), session, \(length), \(removal) FROM granted)
      """
    guard
      let id = try await pool.change(parts, in: stored, answer: id.json, idempotencyKey: idempotencyKey)?
        .string
    else {

      throw Refusal.sessionFull(bytes: limits.sessionBytes, uploads: limits.sessionUploads)
    }
    return id
  }

  /// Nil also for another session's upload.
  package func find(_ id: String, in session: String) async throws -> Upload? {
    try await pool.run(
      "SELECT length, received FROM vitakyc.uploads WHERE id = \(id) AND session = \(session) AND NOT discarded"
    ).first.map { try Upload(id: id, length: $0[0], received: $0[1]) }
  }

  /// Takes the upload over from any older request, which can write no more from here on.
  package func takeOver(_ id: String, in stored: StoredSession) async throws -> UploadWriter? {
    try log.requireRunning()
    let rows = try await pool.run(
      """
      UPDATE vitakyc.uploads SET fence = fence + 1 WHERE id = \(id) AND session = \(stored.id) AND NOT discarded
      RETURNING length, received, fence, staged > received
      """)
    guard let row = rows.first else { return nil }
    let upload = try Upload(id: id, length: row[0], received: row[1])
    let writer = UploadWriter(upload: upload, fence: try row[2], key: stored.key, pool: pool)
    if try row[3] { try await writer.dropStaged() }
    return writer
  }

  /// Discards an upload that is not evidence. False if it has grown since it was read, or has become evidence.
  @discardableResult
  package func discard(_ upload: Upload) async throws -> Bool {
    let unchanged: SQL = "id = \(upload.id) AND received = \(upload.received) AND remove_at IS NOT NULL"
    return try await !pool.run("WITH \(DiscardedUploads.clauses(where: unchanged)) SELECT FROM discarded")
      .isEmpty
  }

  /// Decrypts a whole upload piece by piece, a few at a time. `start` must be where a piece begins.
  package func read(
    _ id: String, from start: Int = 0, length: Int, in stored: StoredSession,
    _ use: (Bytes) async throws -> Void
  ) async throws {
    var position = start
    while position < length {
      let rows = try await pool.run(
        """
        SELECT bytes FROM vitakyc.evidence
        WHERE upload = \(id) AND position >= \(position) AND position < \(position + 2 * UploadWriter.chunkSize)
        ORDER BY position LIMIT 1024
        """)
      guard !rows.isEmpty else { throw Self.altered(id, in: stored) }
      for row in rows {
        guard
          let piece = stored.key.decrypt(
            try row[0], at: .chunk(upload: id, length: length, position: position))
        else { throw Self.altered(id, in: stored) }
        position += piece.count
        try await use(piece)
      }
    }
  }

  /// The same for evidence. Its last piece is given only once the whole is found to be what was uploaded.
  package func read(_ file: Evidence, in stored: StoredSession, _ use: (Bytes) async throws -> Void)
    async throws
  {
    var hash = SHA256()
    var count = 0
    try await read(file.id, length: file.size, in: stored) { piece in
      hash.add(piece[...])
      count += piece.count
      if count >= file.size, hash.digest != file.sha256 {
        throw Self.altered(file.id, in: stored)
      }
      try await use(piece)
    }
  }

  /// PostgreSQL knows a value's length without reading it.
  package func storedSizes(of files: [Evidence]) async throws -> [Int] {
    guard !files.isEmpty else { return [] }
    let rows = try await pool.run(
      """
      SELECT upload, sum(octet_length(bytes) - \(SecretKey.encryptionOverhead))::bigint
      FROM vitakyc.evidence WHERE upload = ANY(\(array: files.map(\.id))) GROUP BY upload
      """)
    let sizes: [String: Int] = Dictionary(try rows.map { try ($0[0], $0[1]) }) { first, _ in first }
    return files.map { sizes[$0.id] ?? 0 }
  }

  private static func altered(_ id: String, in stored: StoredSession) -> Tampering {
    Tampering("upload \(id) of session \(stored.id) is not what was uploaded", session: stored.id)
  }
}
