import Basics
import Keys
import Onboarding
import Postgres

/// Appends to an upload for as long as no newer request has taken it over.
package final class UploadWriter {
  /// The most that one row holds, and so about what one request keeps in memory.
  package static let chunkSize = 256 << 10

  package private(set) var upload: Upload
  /// The end of what is written, which is past `upload.received` while bytes are only staged.
  package private(set) var position: Int
  private let fence: Int
  private let key: SessionKey
  private let pool: Pool

  package init(upload: Upload, fence: Int, key: SessionKey, pool: Pool) {
    self.upload = upload
    position = upload.received
    self.fence = fence
    self.key = key
    self.pool = pool
  }

  /// `staged` bytes count as received only with the next write that is not staged. The client is not told of
  /// them until then, so their commit need not wait for the disk or the standby; if a crash loses it, the next
  /// write finds the gap.
  package func write(_ bytes: Bytes, staged: Bool = false) async throws {
    let end = position + bytes.count
    let ciphertext = key.encrypt(
      bytes, at: .chunk(upload: upload.id, length: upload.length, position: position))
    let written = try await pool.run(
      """
      WITH held AS (
        UPDATE vitakyc.uploads SET staged = \(end), received = \(staged ? upload.received : end)
        WHERE id = \(upload.id) AND fence = \(fence) AND staged = \(position) AND NOT discarded RETURNING id)
      INSERT INTO vitakyc.evidence (upload, position, bytes) SELECT id, \(position), \(ciphertext) FROM held
      RETURNING \(staged ? "set_config('synchronous_commit', 'off', true)" : "position" as SQL)
      """)
    guard !written.isEmpty else {
      throw Refusal.uploadTakenOver
    }
    position = end
    if !staged { upload.received = end }
  }

  package func dropStaged() async throws {
    try await pool.run(
      """
      WITH held AS (
        UPDATE vitakyc.uploads SET staged = received WHERE id = \(upload.id) AND fence = \(fence) RETURNING received)
      DELETE FROM vitakyc.evidence USING held WHERE upload = \(upload.id) AND position >= held.received
      """)
    position = upload.received
  }
}
