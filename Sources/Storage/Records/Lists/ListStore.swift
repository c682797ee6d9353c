import Basics
import Crypto
import EventLoop
import Keys
import Postgres
import Screening
import Synchronization

/// The content of every version of a list, encrypted under its own key, which the master key wraps. Storing a
/// version does not put it in force, so it is written before its audit entry, without the log's writer.
package struct ListStore: Sendable {
  package let pool: Pool
  package let keys: Keyring

  /// Overwrites whatever is there, which repairs a version that was damaged or lost.
  package func put(_ content: ListContent, size: Int, masterKey: String) async throws {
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
      INSERT INTO vitakyc.list_versions (version, master_key, wrapped_key, size)
      VALUES (\(content.version), \(masterKey), \(wrapped), \(size))
      ON CONFLICT (version) DO UPDATE
      SET master_key = excluded.master_key, wrapped_key = excluded.wrapped_key, size = excluded.size,
        offered_at = now()
      """)
  }

  /// Nil unless it is all there, and is exactly what the entry names.
  package func people(of list: ListVersion) async throws -> [ListedPerson]? {
    var people: [ListedPerson] = []
    let isWhole = try await read(list.version, count: list.count) { piece in
      people += try await offLoop { Array(PersonReader(piece[...])) }
    }
    return isWhole ? people : nil
  }

  package func holds(_ list: ListVersion) async throws -> Bool {
    try await read(list.version, count: list.count) { _ in }
  }

  /// Nil as for `people(of:)`. Only one piece is in memory at a time.
  func index(of version: String, count: Int) async throws -> ListIndex? {
    let progress = Progress("Indexed", count, "listed people")
    defer { progress.end() }
    let builder = SharedBuilder()
    let isWhole = try await read(version, count: count) { piece in
      try await offLoop {
        builder.value.withLock { builder in
          for person in PersonReader(piece[...]) {
            builder.add(person)
            progress.advance()
          }
        }
      }
    }
    guard isWhole else { return nil }
    return try await offLoop { builder.value.withLock { exchange(&$0, with: ListIndex.Builder()).finish() } }
  }

  private final class SharedBuilder: Sendable {
    let value = Mutex(ListIndex.Builder())
  }

  /// The memory that its index takes, in bytes. 0 if the version is lost, since it then takes none.
  package func size(of list: ListVersion) async throws -> Int {
    let rows = try await pool.run("SELECT size FROM vitakyc.list_versions WHERE version = \(list.version)")
    if let row = rows.first, let size: Int = try row[0] as Int? { return min(max(0, size), 1 << 40) }
    // The first release recorded none.
    guard let size = try await index(of: list.version, count: list.count)?.size else { return 0 }
    try await pool.run("UPDATE vitakyc.list_versions SET size = \(size) WHERE version = \(list.version)")
    return size
  }

  /// False if a piece is missing or altered. Each piece that `use` gets is genuine, but the whole may not be.
  private func read(_ version: String, count: Int, use: (Bytes) async throws -> Void) async throws -> Bool {
    guard
      let row = try await pool.run(
        "SELECT master_key, wrapped_key FROM vitakyc.list_versions WHERE version = \(version)"
      ).first, let key = try key(of: version, wrapped: row[1], by: row[0])
    else { return false }
    var hash = SHA256()
    for (position, _) in stride(from: 0, to: count, by: ListContent.peoplePerPiece).enumerated() {
      let found = try await pool.run(
        "SELECT bytes FROM vitakyc.list_pieces WHERE version = \(version) AND position = \(position)")
      guard let ciphertext: Bytes = try found.first?[0],
        let piece = key.decrypt(ciphertext, at: Self.place(of: position, in: version))
      else { return false }
      hash.add(piece[...])
      try await use(piece)
    }
    return ListContent.version(of: hash.digest, keys: keys) == version
  }

  package func noteOffer(of version: String) async throws {
    try await pool.run("UPDATE vitakyc.list_versions SET offered_at = now() WHERE version = \(version)")
  }

  package func lastOffer(of list: ListVersion) async throws -> Timestamp {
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
