import AuditLog
import Basics
import Crypto

/// Answers the log's queries from the WORM copy, when the database cannot. There is no index, so each is a full
/// scan.
extension WORMFolder: LogSource {
  package func forEachLine(in range: Range<Int>, _ use: (Int, Bytes) async throws -> Void) async throws {
    var lines = WORMLines(self, from: range.lowerBound)
    for index in range { try await use(index, Bytes(lines.next())) }
  }

  package func hashes(of subtrees: [Subtree]) throws -> [Digest] {
    let wanted = Set(subtrees)
    var tree = Frontier()
    var lines = WORMLines(self)
    var found = [Subtree: Digest]()
    func note(_ subtree: Subtree, _ hash: Digest) { if wanted.contains(subtree) { found[subtree] = hash } }
    for index in 0..<(subtrees.map(\.leaves.upperBound).max() ?? 0) {
      let leaf = Merkle.leaf(try lines.next())
      note(Subtree(level: 0, index: index), leaf)
      tree.append(leaf, completed: note)
    }
    return subtrees.map { found[$0]! }
  }

  package func lines(ofType type: EntryType, below size: Int) throws -> [Bytes] {
    try lines(below: size, mentioning: type.rawValue) { $0.type == type && $0.session == nil }
  }

  package func lines(ofSession session: String, below size: Int) throws -> [Bytes] {
    try lines(below: size, mentioning: session) { $0.session == session }
  }

  /// Only lines that contain `word` are parsed, which skips nearly all of them.
  private func lines(below size: Int, mentioning word: String, where matches: (Entry) -> Bool) throws
    -> [Bytes]
  {
    let quoted = "\"\(word)\"".bytes
    var lines = WORMLines(self)
    var found = [Bytes]()
    for _ in 0..<size {
      let line = try lines.next()
      if line.holds(quoted), Entry(line: line).map(matches) == true { found.append(Bytes(line)) }
    }
    return found
  }
}
