import Basics
import Crypto
import EventLoop
import Keys
import Postgres
import Screening

/// The content of every version of a list, encrypted under its own key, which the master key wraps. Storing a
/// version does not put it in force, so it is written before its audit entry, without the log's writer.
package struct ListStore: Sendable {
  package let pool: Pool
  package let keys: Keyring

  /// Overwrites whatever is there, which repairs a version that was damaged or lost.
  package func put(_ content: ListContent, masterKey: String) async throws {
    for (position, piece) in content.pieces.enumerated() {
      let ciphertext = content.key.encrypt(piece, at: Self.place(of: position, in: content.version))
      try await pool.run(
        """
        INSERT INTO vitakyc.list_pieces (version, position, bytes) VALUES (\(content.version), \(position), \(ciphertext))
        ON CONFLICT (version, position) DO UPDATE SET bytes = excluded.bytes
        """)
    }
    let wrapped = try keys.master(masterKey).encrypt(content.key.bytes, at: Self.wrapping(content.version))
    try await pool.run(
      """
      INSERT INTO vitakyc.list_versions (version, master_key, wrapped_key)
      VALUES (\(content.version), \(masterKey), \(wrapped))
      ON CONFLICT (version) DO UPDATE
      SET master_key = excluded.master_key, wrapped_key = excluded.wrapped_key, offered_at = now()
      """)
  }

  /// Nil unless it is all there, and is exactly what the entry names.
  package func content(of list: ListVersion) async throws -> ListContent? {
    guard
      let row = try await pool.run(
        "SELECT master_key, wrapped_key FROM vitakyc.list_versions WHERE version = \(list.version)"
      ).first, let key = try key(of: list.version, wrapped: row[1], by: row[0])
    else { return nil }
    var pieces: [Bytes] = []
    while pieces.count * ListContent.peoplePerPiece < list.count {
      let found = try await pool.run(
        "SELECT bytes FROM vitakyc.list_pieces WHERE version = \(list.version) AND position = \(pieces.count)"
      )
      guard let ciphertext: Bytes = try found.first?[0],
        let piece = key.decrypt(ciphertext, at: Self.place(of: pieces.count, in: list.version))
      else { return nil }
      pieces.append(piece)
    }
    let content = try await offLoop { [pieces] in ListContent(pieces: pieces, keys: keys) }
    return content.version == list.version ? content : nil
  }

  package func holds(_ list: ListVersion) async throws -> Bool { try await content(of: list) != nil }

  package func noteOffer(of version: String) async throws {
    try await pool.run("UPDATE vitakyc.list_versions SET offered_at = now() WHERE version = \(version)")
  }

  func lastOffer(of list: ListVersion) async throws -> Timestamp {
    let rows = try await pool.run(
      "SELECT offered_at FROM vitakyc.list_versions WHERE version = \(list.version)")
    return try rows.first?[0] ?? list.importedAt
  }

  /// A key that does not decrypt is skipped, and `audit check` reports it.
  package func rewrap(from old: String, to new: String) async throws {
    let rows = try await pool.run(
      "SELECT version, wrapped_key FROM vitakyc.list_versions WHERE master_key = \(old)")
    for row in rows {
      let version: String = try row[0]
      guard let key = try key(of: version, wrapped: row[1], by: old) else { continue }
      let wrapped = try keys.master(new).encrypt(key.bytes, at: Self.wrapping(version))
      try await pool.run(
        """
        UPDATE vitakyc.list_versions SET master_key = \(new), wrapped_key = \(wrapped)
        WHERE version = \(version) AND master_key = \(old)
        """)
    }
  }

  private func key(of version: String, wrapped: Bytes, by master: String) -> SecretKey? {
    // The key may have been rotated since the folder was read.
    if !keys.ids(.master).contains(master) { try? keys.reload() }
    return (try? keys.master(master))?.decrypt(wrapped, at: Self.wrapping(version)).flatMap(SecretKey.init)
  }

  private static func wrapping(_ version: String) -> Framed { Framed("list key").adding(version) }

  private static func place(of position: Int, in version: String) -> Framed {
    Framed("list piece").adding(version).adding(position)
  }
}
